import fs from "node:fs";
import path from "node:path";
import { tryGit } from "./git";

/** A checkout's branch and commit. They are read from git's files where those tell, since starting git costs more than `take`. */
export function headOf(
  top: string,
  commonDirectory: string,
): { branch: string | undefined; commit: string | undefined } {
  const dotGit = path.join(top, ".git");
  const gitDirectory = path.resolve(top, textOf(dotGit)?.match(/^gitdir: (.+)/)?.[1] ?? dotGit);
  const branch = textOf(path.join(gitDirectory, "HEAD"))?.match(/^ref: refs\/heads\/([^.].*)/)?.[1];
  const commit = branch && tipInFile(commonDirectory, branch);
  if (commit) return { branch, commit };

  const asked = tryGit(top, ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]);
  const [hash, name] = asked.ok ? asked.stdout.split("\n") : [];
  return { branch: name?.match(/^refs\/heads\/(.+)/)?.[1] ?? branch, commit: hash };
}

/** A branch's tip, if git keeps it in a file of its own. After `git gc` it does not. */
export function tipInFile(commonDirectory: string, branch: string): string | undefined {
  return textOf(path.join(commonDirectory, "refs/heads", branch))?.match(/^[0-9a-f]{40,64}$/)?.[0];
}

function textOf(file: string): string | undefined {
  try {
    return fs.readFileSync(file, "utf8").trim();
  } catch {
    return undefined;
  }
}

import fs from "node:fs";
import path from "node:path";
import { isAncestor } from "./branches";
import { git, tryGit } from "./git";

// `paths` are pathspecs. Plumbing commands are used throughout, since a user's diff settings do not reach them.

const NAMES = ["-r", "-z", "--name-only", "--no-renames", "--no-commit-id"];

export function filesBetween(cwd: string, from: string, to: string, paths: string[]): string[] {
  return from === to ? [] : names(git(cwd, ["diff-tree", ...NAMES, from, to, "--", ...paths]));
}

/** What the commits since `start` changed in the end, leaving out all that came from `bases` by a merge or a rebase. */
export function ownChanges(cwd: string, start: string, tip: string, bases: string[], paths: string[]): string[] {
  const changed = filesBetween(cwd, start, tip, paths);
  if (changed.length === 0) return [];
  const list = (...args: string[]): string[] =>
    git(cwd, ["rev-list", ...args, "--not", ...bases])
      .split("\n")
      .filter(Boolean);
  const added = list("--parents", `${start}..${tip}`);
  const [commits, parents] = [
    added.map((line) => line.split(" ")[0]),
    added.flatMap((line) => line.split(" ").slice(1)),
  ];
  if (added.length === 0) return [];
  if (parents.every((parent) => parent === start || commits.includes(parent))) return changed;

  const touched = list("--no-merges", "--cherry-pick", `${start}...${tip}`).flatMap((commit) =>
    names(git(cwd, ["diff-tree", ...NAMES, commit])),
  );
  const own = new Set([...touched, ...list("--merges", `${start}..${tip}`).flatMap((merge) => editedIn(cwd, merge))]);
  return changed.filter((file) => own.has(file));
}

/** Whether the changes from `fork` to `tip` are in `commit`, be it by a merge, a squash or a rebase. */
export function holdsWork(cwd: string, commit: string, work: { fork: string; tip: string }, paths: string[]): boolean {
  if (filesBetween(cwd, work.fork, work.tip, paths).length === 0) return isAncestor(cwd, work.tip, commit);
  const scratch = fs.mkdtempSync(path.join(process.getBuiltinModule("node:os").tmpdir(), "board-merge-"));
  try {
    const [patch, index] = [path.join(scratch, "patch"), { GIT_INDEX_FILE: path.join(scratch, "index") }];
    // One line of context is all that git's own merge needs between two sides' changes.
    git(cwd, ["diff-tree", "-r", "--binary", "-U1", `--output=${patch}`, work.fork, work.tip, "--", ...paths]);
    git(cwd, ["read-tree", commit], index);
    return tryGit(cwd, ["apply", "--cached", "--reverse", "--check", "--whitespace=nowarn", patch], index).ok;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The files in which a merge has lines that come from neither side. */
function editedIn(cwd: string, merge: string): string[] {
  return names(git(cwd, ["diff-tree", "-c", ...NAMES, merge])).filter((file) =>
    /^(@@@|Binary)/m.test(git(cwd, ["diff-tree", "--cc", "-U0", merge, "--", `:(literal)${file}`])),
  );
}

function names(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

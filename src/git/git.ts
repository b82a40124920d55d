import { badArgument, quoted } from "../errors";

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git without a shell. Stdin is ignored: with a pipe there, Codex's sandbox makes the call fail. */
export function tryGit(cwd: string, args: string[]): GitResult {
  // Loaded here, since most commands never start a process.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout, stderr, error } = spawnSync("git", args, {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: 256 * 1024 * 1024,
  });
  return { ok: status === 0, stdout: stdout ?? "", stderr: stderr || (error?.message ?? "") };
}

/** The full id of the commit that a revision names. */
export function resolveCommit(cwd: string, revision: string): string {
  const { ok, stdout, stderr } = tryGit(cwd, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${revision}^{commit}`,
  ]);
  if (ok && /^[0-9a-f]+$/.test(stdout.trim())) return stdout.trim();
  const cause = stderr.trim() ? ` (${stderr.trim().split("\n")[0]})` : "";
  throw badArgument(
    `Invalid commit ${quoted(revision)}: git finds no such commit in ${cwd}${cause}. Try --commit HEAD.`,
  );
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 10);
}

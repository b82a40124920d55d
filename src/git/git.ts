import { badArgument, quoted, runRefused } from "../errors";

export interface GitResult {
  ok: boolean;
  bytes: Buffer;
  stdout: string;
  stderr: string;
}

/** The repository's hooks and file monitor are the project's code, which a command of ours must not set off. */
export const NO_PROJECT_CODE = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];

interface GitOptions {
  /** Git finishes even if our process group is killed, which would otherwise leave a checkout half written and locked. */
  mustFinish?: boolean;
}

/** Runs git without a shell. Stdin is ignored: with a pipe there, Codex's sandbox makes the call fail. */
export function tryGit(cwd: string, args: string[], { mustFinish }: GitOptions = {}): GitResult {
  // Loaded here, since most commands never start a process.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout, stderr, error } = spawnSync("git", [...NO_PROJECT_CODE, ...args], {
    cwd,
    env: environmentOfAnyCheckout(),
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: 256 * 1024 * 1024,
    windowsHide: true,
    ...(mustFinish && process.platform !== "win32" && { detached: true }),
  });
  const bytes = stdout ?? Buffer.alloc(0);
  return { ok: status === 0, bytes, stdout: bytes.toString(), stderr: stderr?.toString() || (error?.message ?? "") };
}

/** Git sets these variables for its hooks. Inherited, they would make a command in one checkout act on another. */
export function environmentOfAnyCheckout(): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_PREFIX, ...others } = process.env;
  return others;
}

/** The output of a git command that has no reason to fail. */
export function git(cwd: string, args: string[], options?: GitOptions): string {
  const { ok, stdout, stderr } = tryGit(cwd, args, options);
  if (ok) return stdout;
  throw runRefused(`\`git ${args.join(" ")}\` failed in ${cwd}: ${stderr.trim() || stdout.trim()}`);
}

/** The lines that a git command prints, or with `-z` among its arguments, its NUL-separated entries. */
export function gitList(cwd: string, args: string[]): string[] {
  return git(cwd, args)
    .split(args.includes("-z") ? "\0" : "\n")
    .filter(Boolean);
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

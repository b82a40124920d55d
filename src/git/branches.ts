import { git, tryGit } from "./git";

export function commitOf(cwd: string, revision: string): string | undefined {
  const { ok, stdout } = tryGit(cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  return ok ? stdout.trim() : undefined;
}

export function tipOf(cwd: string, branch: string): string | undefined {
  return commitOf(cwd, `refs/heads/${branch}`);
}

/** The tips of a branch here and at origin, where they exist. */
export function tipsOf(cwd: string, branch: string): string[] {
  return [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`].flatMap((ref) => commitOf(cwd, ref) ?? []);
}

/** The local branch that origin/HEAD names, else main, else master. */
export function defaultBranch(cwd: string): string | undefined {
  const named = tryGit(cwd, ["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]).stdout.trim();
  return [named.replace("refs/remotes/origin/", ""), "main", "master"].find((name) => name && tipOf(cwd, name));
}

export function isAncestor(cwd: string, ancestor: string, descendant: string): boolean {
  return tryGit(cwd, ["merge-base", "--is-ancestor", ancestor, descendant]).ok;
}

/** The newest commit that `commit` shares with any of `others`. */
export function forkPoint(cwd: string, commit: string, others: string[]): string {
  return git(cwd, ["merge-base", commit, ...others]).trim();
}

export function fileAt(cwd: string, commit: string, file: string): Buffer | undefined {
  const { ok, bytes } = tryGit(cwd, ["cat-file", "blob", `${commit}:${file}`]);
  return ok ? bytes : undefined;
}

import { git, gitList, tryGit } from "./git";

export function commitOf(cwd: string, revision: string): string | undefined {
  const { ok, stdout } = tryGit(cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  return ok ? stdout.trim() : undefined;
}

export function tipOf(cwd: string, branch: string): string | undefined {
  return commitOf(cwd, `refs/heads/${branch}`);
}

/** The tips of a branch and of its fetched upstream, where they exist. Without an upstream, origin's branch counts. */
export function tipsOf(cwd: string, branch: string): string[] {
  const upstream = commitOf(cwd, `${branch}@{upstream}`) ?? commitOf(cwd, `refs/remotes/origin/${branch}`);
  return [...new Set([tipOf(cwd, branch), upstream])].filter((tip) => tip !== undefined);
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

/** The subjects of the newest commits that `to` has gained since `from`. A merge stands for all that it brought in. */
export function subjectsBetween(cwd: string, from: string, to: string, most: number): string[] {
  const lines = gitList(cwd, ["rev-list", "--first-parent", "--oneline", `--max-count=${most}`, `${from}..${to}`]);
  return lines.map((line) => line.slice(line.indexOf(" ") + 1));
}

export function fileAt(cwd: string, commit: string, file: string): Buffer | undefined {
  const { ok, bytes } = tryGit(cwd, ["cat-file", "blob", `${commit}:${file}`]);
  return ok ? bytes : undefined;
}

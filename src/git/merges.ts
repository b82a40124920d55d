import { runRefused } from "../errors";
import { commitOf, isAncestor } from "./branches";
import { git, tryGit } from "./git";

export interface MergedTree {
  tree: string;
  /** The files that conflict. With any, `tree` holds conflict markers. */
  conflicts: string[];
}

/** What merging two commits would give. No checkout or branch is touched. */
export function mergeTree(cwd: string, ours: string, theirs: string): MergedTree {
  const options = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const { stdout, stderr } = tryGit(cwd, ["merge-tree", ...options, ours, theirs]);
  const [tree = "", ...conflicts] = stdout.split("\0").filter(Boolean);
  if (/^[0-9a-f]+$/.test(tree)) return { tree, conflicts };
  throw runRefused(
    `\`git merge-tree --write-tree\`, which needs git 2.38 or later, failed in ${cwd}: ${stderr.trim()}`,
  );
}

/** Makes a merge commit that no branch points at yet. */
export function commitMerge(cwd: string, tree: string, parents: [string, string], message: string): string {
  return git(cwd, ["commit-tree", tree, "-p", parents[0], "-p", parents[1], "-m", message]).trim();
}

/** Merges a commit into a checkout. If that fails, the checkout stays as it was, and this says why. */
export function mergeInto(
  folder: string,
  commit: string,
  message: string,
): { conflicts: string[]; reason: string } | undefined {
  // Aborting that merge would throw away what someone has resolved.
  if (commitOf(folder, "MERGE_HEAD")) return { conflicts: [], reason: "An earlier merge is not finished." };
  if (isAncestor(folder, commit, "HEAD")) return undefined;

  const { conflicts } = mergeTree(folder, "HEAD", commit);
  if (conflicts.length > 0) return { conflicts, reason: "The merge conflicts." };

  const options = ["--quiet", "--ff", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "-m", message];
  const { ok, stdout, stderr } = tryGit(folder, ["merge", ...options, commit], { mustFinish: true });
  if (ok) return undefined;
  if (commitOf(folder, "MERGE_HEAD")) git(folder, ["merge", "--abort"]);
  return { conflicts: [], reason: stderr.trim() || stdout.trim() };
}

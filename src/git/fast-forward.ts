import fs from "node:fs";
import path from "node:path";
import { commitOf, tipOf } from "./branches";
import { filesBetween } from "./changes";
import { git, gitList, tryGit } from "./git";
import { listWorktrees } from "./worktrees";

/** A move of `branch` from the commit `from` to its descendant `to`. */
export interface FastForward {
  branch: string;
  from: string;
  to: string;
}

export interface Obstacle {
  /** The checkout that has the branch. */
  folder: string;
  /** The local changes that are in the way, if that is the cause. */
  files: string[];
  /** In git's words. */
  reason: string;
}

/**
 * Moves a branch, together with the checkout that has it, unless the branch is no longer at `from`. Local changes in
 * that checkout stay as they are, and if they are in the way, nothing moves.
 */
export function fastForward(repository: string, move: FastForward): "moved" | "outdated" | Obstacle {
  const { branch, from, to } = move;
  const rebasing = checkoutRebasing(repository, branch);
  if (rebasing) return { folder: rebasing, files: [], reason: `A rebase of ${branch} is under way.` };
  const folder = checkoutOfBranch(repository, branch);
  if (tipOf(repository, branch) !== from) return "outdated";

  // A project's mergeOptions, such as --squash, must not turn this into another kind of merge.
  const merge = ["-c", `branch.${branch}.mergeOptions=`, "merge", "--quiet", "--ff-only", "--no-autostash"];
  const { ok, stderr } = folder
    ? tryGit(folder, [...merge, "--no-overwrite-ignore", to], { mustFinish: true })
    : tryGit(repository, ["update-ref", "-m", "board: land", `refs/heads/${branch}`, to, from], { mustFinish: true });
  if (ok) return "moved";

  undoHalfFastForward(repository, move);
  if (tipOf(repository, branch) !== from) return "outdated";
  // In every language, git lists the files that it will not overwrite on lines that start with a tab.
  return { folder: folder ?? repository, files: stderr.match(/(?<=^\t).+/gm) ?? [], reason: stderr.trim() };
}

/**
 * Git writes a checkout's files first and moves the branch second. If it was killed in between, or a person's commit
 * moved the branch first, the new files are left staged. This takes exactly those back, and otherwise does nothing.
 */
export function undoHalfFastForward(repository: string, { branch, from, to }: FastForward): void {
  const folder = checkoutOfBranch(repository, branch);
  if (!folder || !commitOf(repository, to)) return;

  const files = filesBetween(repository, from, to, []);
  const committed = new Set(filesBetween(repository, from, `refs/heads/${branch}`, []));
  const unlikeTo = new Set(gitList(folder, ["diff-index", "--cached", "--name-only", "-z", to, "--"]));
  if (files.some((file) => committed.has(file) || unlikeTo.has(file))) return;
  tryGit(folder, ["read-tree", "-m", "-u", to, from], { mustFinish: true });
}

function checkoutOfBranch(repository: string, branch: string): string | undefined {
  return listWorktrees(repository).find((worktree) => worktree.branch === branch)?.folder;
}

/** During a rebase git lists the checkout as detached, but its last step needs the branch where it was. */
function checkoutRebasing(repository: string, branch: string): string | undefined {
  const isRebasing = (folder: string): boolean =>
    ["rebase-merge", "rebase-apply"].some((name) => {
      const file = path.resolve(folder, git(folder, ["rev-parse", "--git-path", `${name}/head-name`]).trim());
      return fs.existsSync(file) && fs.readFileSync(file, "utf8").trim() === `refs/heads/${branch}`;
    });
  return listWorktrees(repository).find(({ folder, isDetached }) => isDetached && isRebasing(folder))?.folder;
}

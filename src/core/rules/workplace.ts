import { badArgument } from "../../errors";
import { resolveCommit, tryGit } from "../../git/git";
import { findItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { type Checkout, linkedWorktrees } from "../../store/locate/checkout";
import type { Caller } from "../caller";
import { baseBranchOf } from "./flows";
import { commitUnderReview } from "./history";

// Where the caller works, as git sees it.

/** Where to run git. Inside the board's own folder it would find the empty repository that keeps `git clean` out. */
export function gitFolderOf({ checkout, cwd }: Board): string {
  return checkout?.top ?? cwd;
}

/** The checkout that the caller works in, unless it cannot be known. */
export function callersCheckout({ checkout }: Board, { mayBeElsewhere }: Caller): Checkout | undefined {
  // An MCP server stays in the main checkout when its agent goes into a worktree.
  const isInDoubt =
    mayBeElsewhere && checkout && checkout.top === checkout.main && linkedWorktrees(checkout).length > 0;
  return isInDoubt ? undefined : checkout;
}

/** The commit that `revision` names for the caller. `underReview` gives the commit that a verdict would be about. */
export function callersCommit(
  board: Board,
  caller: Caller,
  revision: string,
  underReview?: () => string | undefined,
): string {
  // The reviewer may stand outside the worker's clone, where git knows no such commit.
  const offered = /^[0-9a-f]{12,}$/.test(revision) ? underReview?.() : undefined;
  if (offered?.startsWith(revision)) return offered;

  const dependsOnCheckout = /^(\w*HEAD\b|@|:)/.test(revision);
  if (dependsOnCheckout && board.checkout && !callersCheckout(board, caller)) {
    throw badArgument(
      `This project has several checkouts, and the board cannot see which is yours, so ${revision} could be another agent's. Give your branch or the commit's hash as the commit.`,
    );
  }
  return resolveCommit(gitFolderOf(board), revision);
}

export function commitUnderReviewOf(board: Board, id: number | null | undefined): string | undefined {
  const item = id ? findItem(readBoard(board), id) : undefined;
  return item && commitUnderReview(item);
}

/** The item with the note of where its work is. It replaces an earlier note, and a detached checkout has no branch. */
export function withWorkplace(item: BoardItem, checkout: string | undefined, branch: string | undefined): BoardItem {
  const { branch: _branch, checkout: _checkout, ...rest } = item;
  return { ...rest, ...(branch && { branch }), ...(checkout && { checkout }) };
}

/** Such as "on the branch orders, in /code/shop". Empty if nothing is noted. */
export function workplaceOf({ branch, checkout }: Pick<BoardItem, "branch" | "checkout">): string {
  return [branch && `on the branch ${branch}`, checkout && `in ${checkout}`].filter(Boolean).join(", ");
}

/** Where the work on an item began, so that the diff from there to `commit` shows all of it. */
export function diffBaseOf(board: Board, item: BoardItem, commit: string): string | undefined {
  const cwd = gitFolderOf(board);
  const base = baseBranchOf(board, cwd);
  const fork = base && tryGit(cwd, ["merge-base", commit, `refs/heads/${base}`]).stdout.trim();
  if (fork && fork !== commit) return fork;

  // The work was committed on the base itself, or merged already. It began at the first start since any approval.
  const start =
    item.history.findLast(({ from }) => from === "approved") ?? item.history.find(({ to }) => to === "in-progress");
  if (start?.commit && /^[0-9a-f]+$/.test(start.commit)) return start.commit;

  // `status` notes no commit. Git's times are in whole seconds, and showing a commit too many is the safer mistake.
  const before = Math.floor(Date.parse(start?.at ?? item.createdAt) / 1000) - 1;
  return tryGit(cwd, ["rev-list", "-1", "--first-parent", `--min-age=${before}`, commit]).stdout.trim() || undefined;
}

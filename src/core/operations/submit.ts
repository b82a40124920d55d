import { badArgument, notAllowed } from "../../errors";
import { nullable, optional, required } from "../../fields/field";
import { body, itemId, note, revision, yesOrNo } from "../../fields/values";
import { tipOf } from "../../git/branches";
import { headOf } from "../../git/head";
import { checkoutState } from "../../git/worktrees";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import type { Checkout } from "../../store/locate/checkout";
import { asAgentName, type BoardMessage } from "../../store/mail/inbox-files";
import type { Caller } from "../caller";
import { stamp } from "../clock";
import { someOf } from "../counted";
import { warnOfUnreadMail } from "../mail/attention";
import { warnOfSlip } from "../mail/names";
import { requestReview } from "../mail/request";
import { byField, NOW, operation } from "../operation";
import { baseBranchOf } from "../rules/flows";
import { isClosed, isUnderWay, workerOf } from "../rules/history";
import { pathsWithoutBoard } from "../rules/landing";
import { applyMove, surroundingsOf } from "../rules/move-rules";
import {
  callersCheckout,
  callersCommit,
  diffBaseOf,
  gitFolderOf,
  withWorkplace,
  workplaceOf,
} from "../rules/workplace";

export interface SubmitResult {
  item: BoardItem;
  /** The request for review. */
  message: BoardMessage;
}

const SUBMIT_FIELDS = {
  id: required(itemId()),
  note: optional(note()),
  body: nullable(body(), "more for the reviewer"),
  commit: optional(revision(), "the commit to review (default: HEAD, if all changes are committed)"),
  by: byField("who submits it"),
  force: optional(yesOrNo(), "override the item's roles and flow"),
  now: NOW,
};

/** What is handed in, and where it lies. All of it is unknown outside git. */
interface Work {
  commit?: string | undefined;
  branch?: string | undefined;
  checkout?: string | undefined;
}

/** Moves an item to `ready-for-review` and asks its reviewer, in one transaction. */
export const submitForReview = operation(SUBMIT_FIELDS, (board, input, caller): SubmitResult => {
  const { id, by = null, note, body, force } = input;
  // Looked at before git is asked, so that a wrong id is not answered with a complaint about uncommitted files.
  const found = submittable(readItem(readBoard(board), id));
  const work = workOf(board, caller, input.commit);
  const diffBase = work.commit && diffBaseOf(board, found, work.commit);
  if (work.commit && diffBase === work.commit)
    board.warnings.add(`Nothing was committed here since item ${id} was started.`);
  if (!input.commit && work.checkout) warnIfWorkIsElsewhere(board, found, work);

  return transact(board, (change) => {
    let item = submittable(readItem(change, id));
    const from = by ?? asAgentName(workerOf(item));
    if (!from) throw badArgument("Say who you are.", "Add --by <agent>, or set WARLOCK_AGENT.");

    const at = stamp(change, input);
    const surroundings = surroundingsOf(change, caller);
    if (item.state === "changes-requested")
      item = applyMove(item, { to: "in-progress", by, at, note: null }, surroundings);
    const move = {
      to: "ready-for-review",
      by,
      at,
      note: note || null,
      commit: work.commit,
      force,
      requested: true,
    } as const;
    item = applyMove(item, move, surroundings);
    if (work.checkout || work.branch) item = withWorkplace(item, work.checkout, work.branch);

    writeItem(change, item);
    if (item.reviewer) warnOfSlip(change, item.reviewer);
    const message = requestReview(change, item, { from, at, remarks: [note, body ?? undefined], diffBase });
    warnOfUnreadMail(change, from);
    return { item, message };
  });
});

function submittable(item: BoardItem): BoardItem {
  const { id, state } = item;
  if (isUnderWay(item)) return item;
  const fact = `Item ${id} is ${isClosed(item) ? "closed" : state}, so there is no work to submit.`;
  if (isClosed(item)) throw notAllowed(fact, `\`board log ${id}\` says why.`);
  throw notAllowed(fact, `First run \`board ${state === "todo" ? `take ${id}` : `status ${id} in-progress`}\`.`);
}

/** As after a forgotten `cd`. Taking an item on the base and then making a branch for it is no such case. */
function warnIfWorkIsElsewhere(board: Board, item: BoardItem, work: Work): void {
  if (!item.branch || item.branch === work.branch || item.branch === baseBranchOf(board, gitFolderOf(board))) return;
  board.warnings.add(`Item ${item.id} was worked on ${workplaceOf(item)}, and this commit is ${workplaceOf(work)}.`);
}

function workOf(board: Board, caller: Caller, named: string | undefined): Work {
  const checkout = callersCheckout(board, caller);
  if (named !== undefined || (board.checkout && !checkout)) {
    const commit = callersCommit(board, caller, named ?? "HEAD");
    const head = checkout && headOf(checkout.top, checkout.commonDirectory);
    if (head?.commit === commit) return { commit, branch: head.branch, checkout: checkout?.top };
    return { commit, branch: named && tipOf(gitFolderOf(board), named) === commit ? named : undefined };
  }
  if (!checkout) return {};

  const { branch, commit } = headOf(checkout.top, checkout.commonDirectory);
  checkAllIsCommitted(board, checkout);
  return { commit, branch, checkout: checkout.top };
}

function checkAllIsCommitted(board: Board, { top, main }: Checkout): void {
  const { dirty = [], untracked = [] } = checkoutState(top, pathsWithoutBoard(board, main)) ?? {};
  const changed = dirty.filter((file) => !untracked.includes(file));
  if (changed.length > 0) {
    throw notAllowed(
      `The reviewer would not see the uncommitted changes to: ${someOf(changed)}.`,
      "Commit them, or go on without them by naming the commit: --commit HEAD",
    );
  }
  if (untracked.length > 0)
    board.warnings.add(`The reviewer will not see these untracked files: ${someOf(untracked)}.`);
}

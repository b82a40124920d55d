import * as v from "valibot";
import type { Caller } from "../core/caller";
import type { InputOf } from "../core/operation";
import { addItem } from "../core/operations/add";
import { commentOnItem } from "../core/operations/comment";
import { raiseCursor } from "../core/operations/cursor";
import { moveItem } from "../core/operations/move";
import { type SendResult, sendMessage } from "../core/operations/send";
import { checkSeen, type Seen } from "../core/rules/seen";
import { HUMAN } from "../core/rules/states";
import { badArgument, ErrorCode, hasCode, messageOf, WarlockError } from "../errors";
import { parseInput } from "../fields/field";
import { closeItem } from "../runs/backlog/close";
import { editWork } from "../runs/backlog/edit";
import { catchUp } from "../runs/engine/catch-up";
import { nextStep } from "../runs/operations/next";
import { answerRun, approveRun, rejectRun, resetRun, retryRun } from "../runs/operations/person";
import { findItem } from "../store/items/item-files";
import { Change } from "../store/journal/change";
import { takeReceipt } from "../store/journal/receipts";
import { readBoard } from "../store/journal/snapshot";
import type { GuardedBoard } from "../store/journal/transaction";
import type { Board } from "../store/locate/board";
import { splitVerdict } from "../store/mail/message-format";
import { pageCaller } from "./person";

/** What the page posts beside the input of an action. */
export interface ActionRequest {
  /** What was on screen, of all that the action depends on. */
  seen?: Seen | undefined;
  /** The same for each try at one action, so that a second try changes nothing more. */
  requestId?: string | undefined;
}

type Action<Input, Result> = (board: Board, input: Input, caller: Caller) => Result;

const ACTIONS = {
  add: addItem,
  edit: editWork,
  move: moveItem,
  comment: commentOnItem,
  close: closeItem,
  send: sendAndTellRun,
  "run/approve": decision(approveRun),
  "run/reject": decision(rejectRun),
  "run/answer": decision(answerRun),
  "run/retry": decision(retryRun),
  "run/reset": resetRun,
  "run/next": nextStep,
  "mark-read": (board: Board, { upTo }: { upTo: number }) => ({ cursor: raiseCursor(board, HUMAN, upTo) }),
};

export type Actions = typeof ACTIONS;

const requestSchema = v.looseObject({
  seen: v.optional(v.record(v.string(), v.string())),
  requestId: v.optional(
    v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/, "Invalid requestId: give 1 to 64 letters, digits or dashes.")),
  ),
});

const SENT_BEFORE_EDIT =
  "Your earlier try did go through, without what you have changed since. Nothing more was done. Send again only if you want both.";

/** Ends a transaction whose request has made its change already. */
class AlreadyDone extends Error {}

export function actionAt(route: string): Action<never, object> | undefined {
  return Object.entries(ACTIONS).find(([name]) => route === `POST /api/${name}`)?.[1];
}

/** Does an action at most once, and only if what the person saw still holds. Both are checked in its transaction. */
export function perform(board: Board, action: Action<never, object>, request: unknown): object {
  // Whoever a request claims to be, the page speaks for the person.
  const { seen = {}, requestId, by: _by, from: _from, ...fields } = parseInput(requestSchema, request);
  // A second try starts without `force` again, even if the first was forced.
  const content = JSON.stringify({ ...fields, force: undefined });

  const guard: GuardedBoard["guard"] = (change, decide) => {
    const receipt = requestId && takeReceipt(change, requestId, content);
    if (receipt === "repeated") throw new AlreadyDone();
    if (receipt === "edited") throw new WarlockError(ErrorCode.notAllowed, SENT_BEFORE_EDIT, { isIdUsed: true });
    checkSeen(change, seen);
    return decide(change);
  };
  const guarded: GuardedBoard = { ...board, guard };

  try {
    // A trial first, on a change that is never published, since an operation may refuse before its transaction
    // begins: a second try at Approve would otherwise be told that there is nothing to approve.
    guard(new Change(board), () => {});
    return action(guarded, fields as never, pageCaller());
  } catch (error) {
    if (error instanceof AlreadyDone) return { repeated: true };
    throw error;
  }
}

/** A decision may be refused for a commit that the run has not recorded yet. Once it has, the refusal can name it. */
function decision<Input extends { id?: number | undefined }, Result>(
  decide: Action<Input, Result>,
): Action<Input, Result> {
  return (board: GuardedBoard, input, caller) => {
    try {
      return decide(board, input, caller);
    } catch (error) {
      if (!hasCode(error, ErrorCode.runRefused) || !input.id) throw error;
      updateRun(board, input.id);
      board.guard?.(new Change(board), () => {});
      throw error;
    }
  };
}

function sendAndTellRun(board: Board, input: InputOf<typeof sendMessage>, caller: Caller): SendResult {
  if (!input.verdict && typeof input.body === "string" && splitVerdict(input.body).verdict)
    throw badArgument("The last line would count as a verdict. Reword it, or use Approve or Request changes.");

  // A run learns of a new commit on its branch only when it looks. The verdict must not come before that.
  if (input.verdict && input.item) updateRun(board, input.item);
  const sent = sendMessage(board, input, caller);

  // Until the run takes up the answer or the verdict, the page would go on asking for it.
  const { item, verdict, re } = sent.message;
  try {
    if (item !== null && (verdict || re)) updateRun(board, item);
  } catch (error) {
    board.warnings.add(`The message was sent, but the run has yet to take it up: ${messageOf(error)}`);
  }
  return sent;
}

function updateRun(board: Board, id: number): void {
  if (findItem(readBoard(board), id)?.run) catchUp(board, id);
}

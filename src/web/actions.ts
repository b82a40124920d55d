import type { Caller } from "../core/caller";
import type { InputOf } from "../core/operation";
import { addItem } from "../core/operations/add";
import { commentOnItem } from "../core/operations/comment";
import { raiseCursor } from "../core/operations/cursor";
import { editItem } from "../core/operations/edit";
import { moveItem } from "../core/operations/move";
import { type SendResult, sendMessage } from "../core/operations/send";
import { HUMAN } from "../core/rules/states";
import { ErrorCode, messageOf, runRefused, WarlockError } from "../errors";
import { hostMarkerIn } from "../hosts/agent-shell";
import { nextStep } from "../runs/operations/next";
import { answerRun, approveRun, rejectRun, resetRun, retryRun } from "../runs/operations/person";
import { readRun } from "../runs/operations/view";
import { findItem } from "../store/items/item-files";
import { readBoard } from "../store/journal/snapshot";
import type { Board } from "../store/locate/board";
import { objectionToDecisions } from "./guards";

type PageAction<Input, Result> = (board: Board, input: Input) => Result;

const ACTIONS = {
  add: asHuman(addItem),
  edit: asHuman(editItem),
  move: asHuman(moveItem),
  comment: asHuman(commentOnItem),
  send: asHuman(sendAndTellRun),
  "run/approve": decision(approveRun),
  "run/reject": decision(rejectRun),
  "run/answer": decision(answerRun),
  "run/retry": decision(retryRun),
  "run/reset": decision(resetRun),
  "mark-read": (board: Board, { upTo }: { upTo: number }) => ({ cursor: raiseCursor(board, HUMAN, upTo) }),
};

export type Actions = typeof ACTIONS;

export function actionAt(route: string): PageAction<never, object> | undefined {
  return Object.entries(ACTIONS).find(([name]) => route === `POST /api/${name}`)?.[1];
}

/** An agent that starts the server has its key, so the page is then no sign of a person. */
function pageCaller(): Caller {
  const agentSign = hostMarkerIn(process.env);
  return { name: HUMAN, isPerson: agentSign === undefined, agentSign };
}

/** Whoever a request claims to be, the page speaks for the person. */
function asHuman<Input, Result>(
  perform: (board: Board, input: Input, caller: Caller) => Result,
): PageAction<Omit<Input, "by" | "from">, Result> {
  return (board, request) => {
    const { by: _by, from: _from, ...input } = request as Record<string, unknown>;
    return perform(board, input as Input, pageCaller());
  };
}

/** `revision` is the run's on screen, so that no decision lands on a plan or a question that the person has not seen. */
function decision<Input, Result>(
  perform: (board: Board, input: Input, caller: Caller) => Result,
): PageAction<Input & { id: number; revision?: number }, Result> {
  return (board, { revision, ...input }) => {
    const objection = objectionToDecisions();
    if (objection) throw new WarlockError(ErrorCode.personOnly, objection);
    if (revision !== undefined && revision !== readRun(board, input.id)?.revision)
      throw runRefused(`The run of item ${input.id} has moved on since you looked. Look again, then decide.`);
    return perform(board, input as Input, pageCaller());
  };
}

/** A run takes up an answer or a verdict at its next command. Until then, the page would go on asking for it. */
function sendAndTellRun(board: Board, input: InputOf<typeof sendMessage>, caller: Caller): SendResult {
  const sent = sendMessage(board, input, caller);
  const { item: id, verdict, re } = sent.message;
  if (id === null || !(verdict || re)) return sent;
  try {
    if (findItem(readBoard(board), id)?.run) nextStep(board, { id }, caller);
  } catch (error) {
    board.warnings.add(`The message was sent, but the run has yet to take it up: ${messageOf(error)}`);
  }
  return sent;
}

import { addItem } from "../core/operations/add";
import { commentOnItem } from "../core/operations/comment";
import { editItem } from "../core/operations/edit";
import { raiseCursor } from "../core/operations/mail";
import { moveItem } from "../core/operations/move";
import { type SendResult, sendMessage } from "../core/operations/send";
import type { SendInput } from "../core/operations/send-input";
import { HUMAN } from "../core/rules/states";
import { ErrorCode, messageOf, runRefused, WarlockError } from "../errors";
import { nextStep, type RunOptions } from "../runs/operations/next";
import { answerRun, approveRun, rejectRun, resetRun, retryRun } from "../runs/operations/person";
import { readRun } from "../runs/operations/view";
import { findItem } from "../store/items/item-files";
import { readBoard } from "../store/journal/snapshot";
import type { Board } from "../store/locate/board";
import { objectionToDecisions } from "./guards";

/** Each operation validates its own input. */
type Operation<Input, Result> = (board: Board, input: Input) => Result;

/** The server stands outside the agent's sandbox, so it runs none of the project's commands. */
const NO_COMMANDS: RunOptions = { runCommands: false };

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

export function actionAt(route: string): Operation<never, object> | undefined {
  return Object.entries(ACTIONS).find(([name]) => route === `POST /api/${name}`)?.[1];
}

/** Whoever a request claims to be, the page speaks for the person. */
function asHuman<Input, Result>(operation: Operation<Input, Result>): Operation<Omit<Input, "by" | "from">, Result> {
  return (board, input) => operation(board, { ...input, by: HUMAN, from: HUMAN } as Input);
}

/** `revision` is the run's on screen, so that no decision lands on a plan or a question that the person has not seen. */
function decision<Input, Result>(
  operation: (board: Board, input: Input, options: RunOptions) => Result,
): Operation<Input & { id: number; revision?: number }, Result> {
  return (board, { revision, ...input }) => {
    const objection = objectionToDecisions();
    if (objection) throw new WarlockError(ErrorCode.personOnly, objection);
    if (revision !== undefined && revision !== readRun(board, input.id)?.revision)
      throw runRefused(`The run of item ${input.id} has moved on since you looked. Look again, then decide.`);
    return operation(board, input as Input, NO_COMMANDS);
  };
}

/** A run takes up an answer or a verdict at its next command. Until then, the page would go on asking for it. */
function sendAndTellRun(board: Board, input: SendInput): SendResult {
  const sent = sendMessage(board, input);
  const { item: id, verdict, re } = sent.message;
  if (id === null || !(verdict || re)) return sent;
  try {
    if (findItem(readBoard(board), id)?.run) nextStep(board, { id }, NO_COMMANDS);
  } catch (error) {
    board.warnings.add(`The message was sent, but the run has yet to take it up: ${messageOf(error)}`);
  }
  return sent;
}

import { addItem } from "../core/add";
import { commentOnItem } from "../core/comment";
import { editItem } from "../core/edit";
import { raiseCursor } from "../core/mail";
import { moveItem } from "../core/move";
import { sendMessage } from "../core/send";
import { HUMAN } from "../core/states";
import type { Board } from "../store/board";

/** Each operation validates its own input. */
type Operation<Input, Result> = (board: Board, input: Input) => Result;

const ACTIONS = {
  add: asHuman(addItem),
  edit: asHuman(editItem),
  move: asHuman(moveItem),
  comment: asHuman(commentOnItem),
  send: asHuman(sendMessage),
  "mark-read": (board: Board, { upTo }: { upTo: number }) => ({ cursor: raiseCursor(board, HUMAN, upTo) }),
};

export type Actions = typeof ACTIONS;

export function actionAt(route: string): Operation<never, object | Promise<object>> | undefined {
  return Object.entries(ACTIONS).find(([name]) => route === `POST /api/${name}`)?.[1];
}

/** Whoever a request claims to be, the page speaks for the person. */
function asHuman<Input, Result>(operation: Operation<Input, Result>): Operation<Omit<Input, "by" | "from">, Result> {
  return (board, input) => operation(board, { ...input, by: HUMAN, from: HUMAN } as Input);
}

import { oneOf } from "../../fields/values";
import { BOARD_STATES, type BoardState } from "../../store/items/item-format";
import { BOARD_VERDICTS, type BoardVerdict } from "../../store/mail/message-format";

export const BOARD_TRANSITIONS: Readonly<Record<BoardState, readonly BoardState[]>> = {
  todo: ["in-progress", "blocked"],
  "in-progress": ["ready-for-review", "blocked", "todo"],
  "ready-for-review": ["approved", "changes-requested", "in-progress"],
  "changes-requested": ["in-progress", "blocked"],
  approved: ["in-progress"],
  blocked: ["todo", "in-progress"],
};

export const STATE = oneOf("state", BOARD_STATES);

/** The person in the loop. Always a known name. */
export const HUMAN = "human";

/** Who the history says made a run's own moves. */
export const RUN_MOVER = "run";

/** Signs the mail about a change whose maker gave no name. */
export const UNNAMED_SENDER = "board";

export function nextBoardStates(state: BoardState): BoardState[] {
  return isBoardState(state) ? [...BOARD_TRANSITIONS[state]] : [];
}

export function isBoardState(value: unknown): value is BoardState {
  return BOARD_STATES.includes(value as BoardState);
}

export function isBoardVerdict(value: unknown): value is BoardVerdict {
  return BOARD_VERDICTS.includes(value as BoardVerdict);
}

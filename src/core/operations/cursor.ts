import { optional, parseValue, required } from "../../fields/field";
import { agentName, wholeNumber } from "../../fields/values";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { cursorStandIn } from "../../store/mail/batch";
import { type BoardMessage, readCursor, readMessages, writeCursor } from "../../store/mail/inbox-files";
import { operation } from "../operation";

/** An inbox's messages above `since`. The cursor stays. */
export const listMessages = operation(
  { agent: required(agentName("agent")), since: optional(wholeNumber("since", 0)) },
  (board, { agent, since }): BoardMessage[] => readMessages(readBoard(board), agent, since),
);

export function currentCursor(board: Board, agent: string): number {
  return readCursor(readBoard(board), parseValue(agentName("agent"), agent));
}

/** Marks an inbox read up to `number`, if that `stillHolds`, and returns the cursor, which never goes down. */
export function raiseCursor(
  board: Board,
  agent: string,
  number: number,
  stillHolds = (_now: Snapshot): boolean => true,
): number {
  parseValue(agentName("agent"), agent);
  parseValue(wholeNumber("cursor", 0), number);
  return transact(board, (change) => {
    const cursor = readCursor(change, agent);
    if (number <= cursor || !stillHolds(change)) return cursor;
    const standIn = cursorStandIn(board, agent);
    if (standIn) standIn.replace(String(number));
    else writeCursor(change, agent, number);
    return number;
  });
}

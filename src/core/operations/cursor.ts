import { optional, parseValue, required } from "../../fields/field";
import { agentName, wholeNumber } from "../../fields/values";
import type { Change } from "../../store/journal/change";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { cursorStandIn } from "../../store/mail/batch";
import { type BoardMessage, readCursor, readMessages, writeCursor } from "../../store/mail/inbox-files";
import { type KnownMessage, lateAmong, noteDelivered } from "../../store/mail/late-mail";
import { operation } from "../operation";

/** An inbox's messages above `since`. The cursor stays. */
export const listMessages = operation(
  { agent: required(agentName("agent")), since: optional(wholeNumber("since", 0)) },
  (board, { agent, since }): BoardMessage[] => readMessages(readBoard(board), agent, since),
);

export function currentCursor(board: Board, agent: string): number {
  return readCursor(readBoard(board), parseValue(agentName("agent"), agent));
}

/** Marks an inbox read up to `number`, and returns the cursor, which never goes down. */
export function raiseCursor(board: Board, agent: string, number: number): number {
  parseValue(agentName("agent"), agent);
  parseValue(wholeNumber("cursor", 0), number);
  return transact(board, (change) => markReadUpTo(change, agent, number));
}

/**
 * The same, inside a transaction. `delivered` matters only on a tracked board: the messages that the reader has had.
 * By default those are all up to `number`, except late mail, which a reader who goes by numbers has not seen.
 */
export function markReadUpTo(change: Change, agent: string, number: number, delivered?: KnownMessage[]): number {
  const cursor = readCursor(change, agent);
  const standIn = cursorStandIn(change.board, agent);
  if (standIn) {
    if (number > cursor || delivered) standIn.replace(String(Math.max(cursor, number)));
    return Math.max(cursor, number);
  }

  if (change.board.tracked && (delivered || number > cursor)) {
    noteDelivered(change, agent, delivered ?? splitByDelivery(change, agent, cursor, number).onTime);
  }
  if (number > cursor) writeCursor(change, agent, number);
  return Math.max(cursor, number);
}

/** The messages of a tracked board's inbox up to `highest`: those that came late, below the cursor, and the others. */
export function splitByDelivery(
  snapshot: Snapshot,
  agent: string,
  cursor: number,
  highest = cursor,
): Record<"late" | "onTime", BoardMessage[]> {
  const messages = readMessages(snapshot, agent).filter(({ number }) => number <= highest);
  const late = new Set(lateAmong(snapshot, agent, cursor, messages));
  return { late: [...late], onTime: messages.filter((message) => !late.has(message)) };
}

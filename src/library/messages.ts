import type { InputOf } from "../core/operation";
import { currentCursor, listMessages, raiseCursor } from "../core/operations/cursor";
import { type SendResult, sendMessage } from "../core/operations/send";
import { type Mail, waitForMail } from "../core/operations/watch";
import type { Board } from "../store/locate/board";
import type { BoardMessage } from "../store/mail/inbox-files";
import { checked, type Warned, withBoard, withReport, withReportAsync } from "./call";

export type SendInput = InputOf<typeof sendMessage>;
export type WatchInput = InputOf<typeof waitForMail>;

/** Delivers a message. A verdict on an item moves it too: both happen, or neither. */
export function sendBoardMessage(input: SendInput, cwd?: string): Warned<SendResult> {
  return withReport(sendMessage, input, cwd);
}

/** An inbox's messages above `since`, by default all of them. The cursor stays. */
export function listBoardMessages(
  agent: string,
  options: { since?: number | undefined } = {},
  cwd?: string,
): BoardMessage[] {
  return withBoard(listMessages, { ...checked(options), agent }, cwd);
}

export function readBoardCursor(agent: string, cwd?: string): number {
  return withBoard(currentCursor, agent, cwd);
}

/** Marks an inbox read up to `number`, and returns the cursor, which never goes down. */
export function writeBoardCursor(agent: string, number: number, cwd?: string): number {
  return withBoard((board) => raiseCursor(board, agent, number), undefined, cwd);
}

/** Waits for mail and marks it read. Rejects with WL7404 on a time-out; an abort resolves with no messages. */
export function watchBoard(input: WatchInput, cwd?: string): Promise<Warned<Mail>> {
  const deliver = async (board: Board): Promise<Mail> => {
    const { mail, markRead } = await waitForMail(board, input);
    return { ...mail, cursor: markRead() };
  };
  return withReportAsync(deliver, undefined, cwd);
}

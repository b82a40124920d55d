import { currentCursor, listMessages, raiseCursor } from "../core/operations/mail";
import { type SendResult, sendMessage } from "../core/operations/send";
import type { SendInput } from "../core/operations/send-input";
import { type Mail, type WatchInput, waitForMail } from "../core/operations/watch";
import type { BoardMessage } from "../store/mail/inbox-files";
import { checked, type Warned, withBoard, withReport, withReportAsync } from "./call";

/** Delivers a message. A verdict on an item moves it too: both happen, or neither. */
export function sendBoardMessage(input: SendInput, cwd?: string): Warned<SendResult> {
  return withReport(cwd, (board) => sendMessage(board, input));
}

/** An inbox's messages above `since`, by default all of them. The cursor stays. */
export function listBoardMessages(
  agent: string,
  options: { since?: number | undefined } = {},
  cwd?: string,
): BoardMessage[] {
  return withBoard(cwd, (board) => listMessages(board, agent, checked(options).since));
}

export function readBoardCursor(agent: string, cwd?: string): number {
  return withBoard(cwd, (board) => currentCursor(board, agent));
}

/** Marks an inbox read up to `number`, and returns the cursor, which never goes down. */
export function writeBoardCursor(agent: string, number: number, cwd?: string): number {
  return withBoard(cwd, (board) => raiseCursor(board, agent, number));
}

/** Waits for mail and marks it read. Rejects with WL7404 on a time-out; an abort resolves with no messages. */
export function watchBoard(input: WatchInput, cwd?: string): Promise<Warned<Mail>> {
  return withReportAsync(cwd, async (board) => {
    const { mail, markRead } = await waitForMail(board, checked(input));
    return { ...mail, cursor: markRead() };
  });
}

import { ErrorCode } from "../../errors";
import { AGENT_NAME } from "../../fields/text";
import { damaged } from "../disk/failures";
import type { Change } from "../journal/change";
import type { Snapshot } from "../journal/snapshot";
import { CURSORS } from "../locate/layout";
import { filesNumbered, listNumbered, type NumberedFile, type Series, takeNumber } from "../series/numbering";
import { currentBatch, cursorStandIn, positionOf } from "./batch";
import {
  type BoardMessageHead,
  type BoardVerdict,
  formatBoardMessage,
  inspectMessage,
  type ParsedBoardMessage,
} from "./message-format";

export interface BoardMessage extends ParsedBoardMessage {
  number: number;
  /** Relative to the current folder, with `/`. */
  file: string;
}

export interface BoardInbox {
  agent: string;
  messages: number;
  cursor: number;
  unread: number;
}

const INBOX_PREFIX = "to-";

/** A name from a hand-edited file goes into a path or a command only if it is a name. */
export function asAgentName(name: string | null | undefined): string | undefined {
  return name && AGENT_NAME.test(name) ? name : undefined;
}

export function inboxOf(agent: string): Series {
  return { folder: INBOX_PREFIX + agent, extension: ".md", fallbackSlug: "message" };
}

/** The agents that have an inbox, by name. */
export function inboxOwners(snapshot: Snapshot): string[] {
  return snapshot
    .list(".")
    .filter((name) => name.startsWith(INBOX_PREFIX))
    .map((name) => name.slice(INBOX_PREFIX.length))
    .filter((agent) => AGENT_NAME.test(agent))
    .sort();
}

/** Each inbox's counts. Opens no message. */
export function readInboxes(snapshot: Snapshot): BoardInbox[] {
  return inboxOwners(snapshot).map((agent) => {
    const files = snapshot.tolerating(() => listNumbered(snapshot, inboxOf(agent))) ?? [];
    const cursor = snapshot.tolerating(() => readCursor(snapshot, agent)) ?? 0;
    return { agent, messages: files.length, cursor, unread: files.filter(({ number }) => number > cursor).length };
  });
}

/** An inbox's readable messages numbered above `since`. A damaged one becomes a warning. */
export function readMessages(snapshot: Snapshot, agent: string, since = 0): BoardMessage[] {
  return [...eachMessage(snapshot, agent, since)];
}

/** The same, reading each file only when it is asked for. */
function* eachMessage(snapshot: Snapshot, agent: string, since = 0): Generator<BoardMessage> {
  for (const entry of listNumbered(snapshot, inboxOf(agent), since + 1)) {
    const message = snapshot.tolerating(() => readMessageFile(snapshot, agent, entry));
    if (message) yield message;
  }
}

export function* eachMessageOnBoard(snapshot: Snapshot): Generator<BoardMessage> {
  for (const agent of inboxOwners(snapshot)) {
    if (snapshot.tolerating(() => snapshot.list(inboxOf(agent).folder))) yield* eachMessage(snapshot, agent);
  }
}

export function findMessage(snapshot: Snapshot, agent: string, number: number): BoardMessage | undefined {
  const [entry] = filesNumbered(snapshot, inboxOf(agent), number);
  return entry && readMessageFile(snapshot, agent, entry);
}

/** `undefined` if the file was deleted since it was listed. Damaged text is still returned, with a warning. */
export function readMessageFile(
  snapshot: Snapshot,
  agent: string,
  { number, file }: NumberedFile,
): BoardMessage | undefined {
  const text = snapshot.read(file);
  if (text === undefined) return undefined;
  const shown = snapshot.shown(file);
  if (text === "") throw damaged(shown, "is empty");
  const { message, damage } = inspectMessage(text);
  if (damage) snapshot.warnOf(damaged(shown, damage));
  // The folder decides whose message it is, as it does for its number.
  message.to = agent;
  return { number, file: shown, ...message };
}

/** The message as its file is now. */
export function readAgain(
  snapshot: Snapshot,
  { to, number, file }: Pick<BoardMessage, "to" | "number" | "file">,
): BoardMessage | undefined {
  return readMessageFile(snapshot, to, { number, file: `${inboxOf(to).folder}/${file.split("/").at(-1)}` });
}

export function appendMessage(
  change: Change,
  head: BoardMessageHead,
  body: string,
  verdict: BoardVerdict | null,
): BoardMessage {
  // Above the cursor too, or mail to an inbox that was deleted would count as read.
  // A damaged cursor hides nothing, but one that cannot be read just now may.
  const cursor = change.tolerating(() => readCursor(change, head.to), ErrorCode.damaged);
  const entry = takeNumber(change, inboxOf(head.to), head.subject, cursor);
  change.write(entry.file, formatBoardMessage(head, body, verdict));
  return readMessageFile(change, head.to, entry) as BoardMessage;
}

/** The agents that have a cursor. An editor's backup of one is no agent. */
export function cursorOwners(snapshot: Snapshot): string[] {
  return snapshot.list(CURSORS).filter((name) => AGENT_NAME.test(name));
}

export function cursorFile(agent: string): string {
  return `${CURSORS}/${agent}`;
}

export function readCursor(snapshot: Snapshot, agent: string): number {
  const text = snapshot.read(cursorFile(agent))?.trim() ?? "0";
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(Number(text)))
    throw damaged(snapshot.shown(cursorFile(agent)), "does not hold a message number");
  return Math.max(Number(text), positionOf(cursorStandIn(snapshot.board, agent)));
}

/** The highest number that an agent has been shown: its cursor, or inside a `watch --exec` command, its batch. */
export function highestSeen(snapshot: Snapshot, agent: string): number {
  const batch = cursorStandIn(snapshot.board, agent) && currentBatch();
  return Math.max(readCursor(snapshot, agent), batch?.highest ?? 0);
}

export function writeCursor(change: Change, agent: string, number: number): void {
  change.write(cursorFile(agent), `${number}\n`);
}

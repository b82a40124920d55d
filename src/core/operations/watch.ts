import { ErrorCode, messageOf, timedOut, WarlockError } from "../../errors";
import { callersName, optional, required } from "../../fields/field";
import { LIMITS } from "../../fields/limits";
import { agentName, milliseconds, wholeNumber } from "../../fields/values";
import type { Change } from "../../store/journal/change";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { obstacleToWriting, transact } from "../../store/journal/transaction";
import { DEFAULT_TIMEOUT_MS, waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import { cursorStandIn, positionOf } from "../../store/mail/batch";
import {
  type BoardMessage,
  cursorFile,
  inboxOf,
  readAgain,
  readCursor,
  readMessageFile,
} from "../../store/mail/inbox-files";
import { listNumbered, type NumberedFile } from "../../store/series/numbering";
import { warnOfSlip } from "../mail/names";
import { operation, SIGNAL, timeoutField } from "../operation";
import { markReadUpTo, splitByDelivery } from "./cursor";

/** Without a bound, a backlog of large bodies would be too much to print, and could never be read. */
const MOST_AT_ONCE = 4 * LIMITS.bodyBytes;

/** Where mail could not be marked as read. `watch --follow` would otherwise deliver the same late mail without end. */
const unmarkableBoards = new WeakSet<Board>();

export interface Mail {
  agent: string;
  messages: BoardMessage[];
  cursor: number;
}

export interface Delivery {
  /** `cursor` is where `markRead` will leave it. */
  mail: Mail;
  /** Call this only once the mail is in its reader's hands. It returns the cursor, and only warns if it fails. */
  markRead(): number;
}

const WATCH_FIELDS = {
  agent: callersName(required(agentName("agent"))),
  timeoutMs: timeoutField("how long to wait; 0 looks once (default: 600, and with --follow no limit)"),
  since: optional(wholeNumber("since", 0), "return messages above this number, instead of the unread ones"),
  limit: optional(wholeNumber("limit", 1, "count"), "return at most this many"),
  /** How often to poll, beside the file events. */
  intervalMs: optional({ ...milliseconds("interval"), form: "code" }),
  signal: SIGNAL,
};

/** Waits for mail and moves no cursor. A time-out is WL7404; an abort gives no messages. */
export const waitForMail = operation(WATCH_FIELDS, async (board, input, { exitsAfter }): Promise<Delivery> => {
  const { agent, since, limit = Infinity, timeoutMs = DEFAULT_TIMEOUT_MS, intervalMs } = input;
  const start = readBoard(board);
  let cursor = readCursor(start, agent);
  warnOfSlip(start, agent);
  const wait = { folder: inboxOf(agent).folder, timeoutMs, intervalMs, signal: input.signal, exitsAfter };
  const delivery = await waitFor(board, wait, () => {
    const snapshot = readBoard(board);
    // Another watcher's progress is ignored, but not a cursor that was deleted along with its inbox.
    cursor = Math.min(cursor, readCursor(snapshot, agent));
    const late = since === undefined ? readLateMail(snapshot, agent, cursor).slice(0, limit) : [];
    const messages = [...late, ...readNewMail(snapshot, agent, since ?? cursor, limit - late.length)];
    return messages.length > 0 ? deliveryOf(snapshot, { agent, messages, cursor }) : undefined;
  });
  if (delivery) return delivery;
  if (input.signal?.aborted) return { mail: { agent, messages: [], cursor }, markRead: () => cursor };
  throw timedOut(
    `No new message for ${agent} within ${timeoutMs / 1000} s on the board ${board.directory}.`,
    `Run \`board watch ${agent}\` again, or \`board inbox ${agent}\` for work that came without a message.`,
  );
});

function deliveryOf(snapshot: Snapshot, mail: Mail): Delivery {
  const { board } = snapshot;
  const { agent, messages, cursor } = mail;
  const last = messages.at(-1) as BoardMessage;
  const highest = Math.max(cursor, last.number);
  const stays: Delivery = { mail, markRead: () => cursor };
  if (highest === cursor && !board.tracked) return stays;

  const warnOfRepeat = (cause: string): void => {
    unmarkableBoards.add(board);
    snapshot.warn(`The cursor of ${agent} could not move, so this mail will come again: ${cause}`);
  };
  // Looked for now, so that the warning goes out with the mail.
  const obstacle = obstacleToWriting(snapshot, cursorFile(agent));
  if (obstacle) {
    warnOfRepeat(obstacle);
    return stays;
  }

  // Listed now, since a pull may bring more while this mail is handled.
  const delivered = board.tracked
    ? [...splitByDelivery(snapshot, agent, cursor, highest).onTime, ...messages]
    : undefined;
  // The board may be replaced while the mail is handled, and this number then be another message's.
  const markIfStillThere = (change: Change): number =>
    readAgain(change, last)?.at === last.at
      ? markReadUpTo(change, agent, highest, delivered)
      : readCursor(change, agent);

  const markRead = (): number => {
    try {
      return transact(board, markIfStillThere);
    } catch (error) {
      warnOfRepeat(messageOf(error));
      return cursor;
    }
  };
  return { mail: { ...mail, cursor: highest }, markRead };
}

/** Mail that git has brought in below the cursor of a tracked board. */
function readLateMail(snapshot: Snapshot, agent: string, cursor: number): BoardMessage[] {
  const { board } = snapshot;
  // A `watch --exec` command that has read its batch has had this mail too.
  if (!board.tracked || unmarkableBoards.has(board) || positionOf(cursorStandIn(board, agent)) > 0) return [];
  return splitByDelivery(snapshot, agent, cursor).late;
}

function readNewMail(snapshot: Snapshot, agent: string, since: number, limit: number): BoardMessage[] {
  const messages: BoardMessage[] = [];
  let characters = 0;
  for (const entry of listWithoutSkips(snapshot, agent, since)) {
    // A merge can give two files one number, and the cursor cannot stand between them.
    if ((messages.length >= limit || characters >= MOST_AT_ONCE) && entry.number !== messages.at(-1)?.number) {
      if (messages.length < limit) snapshot.warn("More mail is waiting.", `Run \`board watch ${agent}\` again.`);
      break;
    }
    try {
      const message = readMessageFile(snapshot, agent, entry);
      if (message) messages.push(message);
      characters += message?.body.length ?? 0;
    } catch (error) {
      // Only damage is passed over: the cursor must not jump a message that a later try could read.
      if (!(error instanceof WarlockError) || (error.code !== ErrorCode.damaged && messages.length === 0)) throw error;
      snapshot.warnOf(error);
      if (error.code !== ErrorCode.damaged) break;
    }
  }
  return messages;
}

/** A listing is no snapshot: it can show 8 and miss a 7 made while it ran. A second one has all up to 8. */
function listWithoutSkips(snapshot: Snapshot, agent: string, since: number): NumberedFile[] {
  const inbox = inboxOf(agent);
  const first = listNumbered(snapshot, inbox, since + 1);
  if (first.every(({ number }, index) => number === since + 1 + index)) return first;
  snapshot.list(inbox.folder, true);
  return listNumbered(snapshot, inbox, since + 1, first.at(-1)?.number);
}

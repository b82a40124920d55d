import { findItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import type { Snapshot } from "../../store/journal/snapshot";
import { asAgentName, type BoardMessage, highestSeen, inboxOf, readMessageFile } from "../../store/mail/inbox-files";
import { eachNewestFirst, type NumberedFile, recallNumbered } from "../../store/series/numbering";
import { counted } from "../counted";
import { type ItemLookup, lookUpAmong } from "../rules/dependencies";
import { isMove, workerOf } from "../rules/history";
import { RUN_MOVER } from "../rules/states";
import { answeredTest, isOvertaken, type MessageSummary } from "./asks";

/**
 * Gives the test of whether a message has been dealt with, though its reader's cursor has not passed it. Such mail asks
 * for no attention in `inbox`, `status`, the hooks or the page. `watch` still delivers it.
 */
export function dealtWithTest(messages: MessageSummary[], lookUp: ItemLookup): (message: MessageSummary) => boolean {
  const isAnswered = answeredTest(messages);
  return (message) => {
    if (isAnswered(message) || isOvertaken(message, lookUp)) return true;
    const item = message.item !== null && (message.notice || message.verdict) ? lookUp(message.item) : undefined;
    if (!item) return false;
    return message.verdict ? wasActedOn(message, item) : item.updatedAt > message.at;
  };
}

/** Its recipient has moved the item since, or the item's run has taken the verdict up and shown it. */
function wasActedOn({ to, at }: MessageSummary, item: BoardItem): boolean {
  const moves = item.history.filter(isMove);
  if (moves.some((move) => move.at > at && move.by === to)) return true;
  const wasAskedByRun = moves.findLast((move) => move.at < at)?.by === RUN_MOVER;
  return wasAskedByRun && to === workerOf(item) && item.updatedAt > at && item.state !== "changes-requested";
}

const MOST_UNREAD_OPENED = 5;
const MOST_REPLIES_OPENED = 10;

/** Tells an agent that writes that it has mail to read. `answered` are the numbers that it answers just now. */
export function warnOfUnreadMail(change: Change, agent: string, answered: number[] = []): void {
  change.afterLanding = (): void => {
    const count = change.tolerating(() => countUnread(change, agent, answered));
    if (count) change.warn(`${agent} has ${counted(count, "unread message")}.`, { kind: "read-mail", agent });
  };
}

function countUnread(snapshot: Snapshot, agent: string, answered: number[]): number {
  const entries = recallNumbered(snapshot, inboxOf(agent), highestSeen(snapshot, agent) + 1);
  const waiting = entries.filter(({ number }) => !answered.includes(number));
  // Sending must stay quick, so a long backlog is counted without being opened.
  return waiting.length > MOST_UNREAD_OPENED ? waiting.length : countUndealt(snapshot, agent, waiting);
}

function countUndealt(snapshot: Snapshot, agent: string, entries: NumberedFile[]): number {
  const unread = entries.flatMap((entry) => snapshot.tolerating(() => readMessageFile(snapshot, agent, entry)) ?? []);
  const senders = new Set(unread.flatMap(({ from }) => asAgentName(from) ?? []));
  const replies = [...senders].flatMap((sender) =>
    recentMail(snapshot, sender, unread[0]?.at ?? "", MOST_REPLIES_OPENED),
  );
  const ids = new Set(unread.flatMap(({ item }) => item ?? []));
  const items = [...ids].flatMap((id) => snapshot.tolerating(() => findItem(snapshot, id)) ?? []);
  const isDealtWith = dealtWithTest([...unread, ...replies], lookUpAmong(items));
  return unread.filter((message) => !isDealtWith(message)).length;
}

/** An inbox's messages back to the time `since`, newest first. Older files are not opened. */
export function recentMail(snapshot: Snapshot, agent: string, since: string, most = Infinity): BoardMessage[] {
  const messages: BoardMessage[] = [];
  for (const entry of eachNewestFirst(snapshot, inboxOf(agent))) {
    const message = snapshot.tolerating(() => readMessageFile(snapshot, agent, entry));
    if (message?.at && message.at < since) break;
    if (message && messages.push(message) >= most) break;
  }
  return messages;
}

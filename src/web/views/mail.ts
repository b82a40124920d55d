import { byTime } from "../../core/clock";
import { threadOf } from "../../core/mail/threads";
import { marksOfAsk, type Seen } from "../../core/rules/seen";
import { type InboxView, inboxViewOf } from "../../core/views/inbox";
import { messageKey } from "../../store/index/topics";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { type BoardMessage, readMessageFile } from "../../store/mail/inbox-files";
import { Refusal } from "../guards";
import type { HeldContents, HeldMessage } from "../held-contents";
import type { Some } from "./board";
import { requestsOn } from "./card";

/** A message with its body, and its place in the conversation. */
export interface ShownMessage extends BoardMessage {
  open: boolean;
  unread: boolean;
  /** It asks the person for a review, which a verdict settles and an answer does not. */
  isRequest: boolean;
  /** The mark of an open ask. */
  seen: Seen;
  /** The messages that it answers or withdraws. */
  refersTo: { key: string; subject: string; withdrawn: boolean }[];
}

export interface AgentView {
  /** Newest first. */
  messages: Some<ShownMessage>;
  items: Some<InboxView["items"][number]>;
  waitingOn: Some<InboxView["waitingOn"][number]>;
}

export function inboxView(board: Board, contents: HeldContents, agent: string, limit: number): AgentView {
  const { items, waitingOn, awaiting } = inboxViewOf(contents, agent);
  const open = new Set(awaiting.map(({ number }) => number));
  const received = contents.messages.filter(({ to }) => to === agent).reverse();
  // An open ask stays in sight, however much has come since.
  const shown = received.filter(({ number }, index) => index < limit || open.has(number)).slice(0, 2 * limit);
  return {
    messages: { total: received.length, shown: messageReader(readBoard(board), contents)(shown) },
    items: { total: items.length, shown: items.slice(0, limit) },
    waitingOn: { total: waitingOn.length, shown: waitingOn.slice(0, limit) },
  };
}

export function threadView(board: Board, contents: HeldContents, key: string): { messages: ShownMessage[] } {
  const starts = contents.messages.filter(({ to, number }) => messageKey(to, number) === key);
  if (starts.length === 0) throw new Refusal(404, `There is no message ${key}.`);
  return { messages: messageReader(readBoard(board), contents)(threadOf(contents.messages, starts).sort(byTime)) };
}

/** The threads that hold a message about no item, the latest first. */
export function conversationsView(
  board: Board,
  contents: HeldContents,
  limit: number,
): { threads: ShownMessage[][]; hasMore: boolean } {
  const loose = contents.messages.filter(({ item }) => item === null);
  const pool = threadOf(contents.messages, loose).sort(byTime);
  const left = new Set(pool.toReversed());
  const read = messageReader(readBoard(board), contents);
  const threads: ShownMessage[][] = [];
  for (const latest of left) {
    if (threads.length === limit) break;
    const thread = threadOf(pool, [latest]);
    for (const message of thread) left.delete(message);
    threads.push(read(thread));
  }
  return { threads, hasMore: left.size > 0 };
}

/** Opens the files of the messages asked for. It moves no cursor. */
export function messageReader(snapshot: Snapshot, contents: HeldContents): (messages: HeldMessage[]) => ShownMessage[] {
  const open = new Set(contents.asks);
  const refer = (agent: string, number: number, withdrawn: boolean): ShownMessage["refersTo"][number] => ({
    key: messageKey(agent, number),
    subject: contents.messages.findLast((other) => other.number === number && other.to === agent)?.subject ?? "",
    withdrawn,
  });
  return (messages) =>
    messages.flatMap((held) => {
      const { from, to, entry, re = [], withdraw = [] } = held;
      const message = snapshot.tolerating(() => readMessageFile(snapshot, to, entry));
      const refersTo = [...re.map((n) => refer(from, n, false)), ...withdraw.map((n) => refer(to, n, true))];
      const item = open.has(held) && held.item !== null ? contents.lookUp(held.item) : undefined;
      const isRequest = item !== undefined && requestsOn(item, contents).includes(held);
      const seen = open.has(held) ? marksOfAsk(held) : {};
      return message
        ? { ...message, open: open.has(held), unread: contents.unread.has(held), isRequest, seen, refersTo }
        : [];
    });
}

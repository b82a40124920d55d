import { badArgument, quoted } from "../../errors";
import { type Given, optional } from "../../fields/field";
import { itemId, line, momentOf, pastMoment } from "../../fields/values";
import type { MessageHead } from "../../store/index/topics";
import { readEarlierBody } from "../../store/items/earlier-bodies";
import { readItem, readItems } from "../../store/items/item-files";
import type { BoardHistoryEntry, BoardItem } from "../../store/items/item-format";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { type BoardMessage, eachMessageOnBoard, readAgain } from "../../store/mail/inbox-files";
import { itemsWithRuns, type RunEvent, readRunEvents } from "../../store/runs/run-events";
import { byTime } from "../clock";
import { type MessageSummary, openAsks } from "../mail/asks";
import { threadOf } from "../mail/threads";
import { operation } from "../operation";
import { lookUpAmong } from "../rules/dependencies";
import { readOpenContents } from "./contents";

export type LogEntry =
  | ({
      kind: "created" | "move" | "comment" | "edit";
      item: number;
      title: string;
      body?: string;
    } & BoardHistoryEntry)
  | ({ kind: "message"; open?: true } & BoardMessage)
  | ({ kind: "run"; item: number; event: string } & Omit<RunEvent, "kind">);

const LOG_FIELDS = {
  /** Default: the whole board. */
  id: optional(itemId()),
  thread: optional(line("thread", "inbox/number"), "follow the chain of replies around one message"),
  grep: optional(line("search text"), "only entries that hold this text, in any case"),
  since: optional(pastMoment(), "only what happened since then, such as 12h or 2026-10-17 (UTC)"),
};

export type LogInput = Given<typeof LOG_FIELDS>;

/** Moves, comments, messages and run events in time order. Moves no cursor. */
export const readLog = operation(LOG_FIELDS, (board, { id, thread, grep, since }): LogEntry[] => {
  if (id !== undefined && thread !== undefined) throw badArgument("Give an item or a thread, not both.");
  const snapshot = readBoard(board);
  let entries = id === undefined && thread === undefined ? wholeLog(snapshot) : partOfLog(snapshot, id, thread ?? "");

  const earliest = since === undefined ? undefined : momentOf(since);
  if (earliest !== undefined) entries = entries.filter(({ at }) => Date.parse(at) >= earliest);
  return grep === undefined ? entries : entries.filter((entry) => mentions(entry, grep.toLowerCase()));
});

function wholeLog(snapshot: Snapshot): LogEntry[] {
  const messages = [...eachMessageOnBoard(snapshot)];
  const items = readItems(snapshot);
  const open = new Set(openAsks(messages, lookUpAmong(items)));
  return [
    ...items.flatMap((item) => historyEntries(snapshot, item)),
    ...messages.map((message) => messageEntry(message, open.has(message))),
    ...itemsWithRuns(snapshot).flatMap((id) => runEntries(snapshot, id)),
  ].sort(byTime);
}

/** The log of one item, or else of one thread. */
function partOfLog(snapshot: Snapshot, id: number | undefined, thread: string): LogEntry[] {
  const key = thread.replace(/\/0+(?=\d)/, "/");
  const { items, messages } = readOpenContents(snapshot, id === undefined ? { messages: [key] } : { items: [id] });
  const open = new Set(openAsks(messages, lookUpAmong(items)));
  const withBody = (head: MessageHead): LogEntry[] => {
    const message = snapshot.tolerating(() => readAgain(snapshot, head));
    return message ? [messageEntry(message, open.has(head))] : [];
  };
  if (id === undefined)
    return threadOf(messages, [namedMessage(messages, thread)])
      .flatMap(withBody)
      .sort(byTime);

  // If there is not just one such item, `readItem` says what is wrong.
  const [item, twin] = items.filter((candidate) => candidate.id === id);
  return logOf(snapshot, (!twin && item) || readItem(snapshot, id), messagesAbout(messages, id).flatMap(withBody));
}

/** An item's history and run events, merged with the entries of its messages. */
export function logOf(snapshot: Snapshot, item: BoardItem, messages: LogEntry[]): LogEntry[] {
  return [...historyEntries(snapshot, item), ...messages, ...runEntries(snapshot, item.id)].sort(byTime);
}

export function messageEntry(message: BoardMessage, isOpen: boolean): LogEntry {
  return { kind: "message", ...message, ...(isOpen && { open: true }) };
}

/** The messages that name an item, and the replies around them that name none. */
export function messagesAbout<T extends MessageSummary>(messages: T[], id: number): T[] {
  return threadOf(
    messages,
    messages.filter(({ item }) => item === id),
    ({ item }) => item === null,
  );
}

function namedMessage(messages: MessageHead[], thread: string): MessageHead {
  const [, agent = "", number] = thread.match(/^([^/]+)\/(\d+)$/) ?? [];
  const message = messages.find((candidate) => candidate.to === agent && candidate.number === Number(number));
  if (message) return message;
  throw badArgument(`There is no message ${quoted(thread)}. Name one by its inbox and number, such as reviewer/3.`);
}

/** Each entry has the title of its time, and the creation and each edit the body that it wrote. */
function historyEntries(snapshot: Snapshot, item: BoardItem): LogEntry[] {
  let { title, body } = item;
  // Backwards, since an edit keeps the text from before it.
  const entries = item.history.toReversed().map((entry): LogEntry => {
    const wroteBody = entry.from === null || entry.edited?.includes("body");
    const logged = { ...entry, kind: kindOfEntry(entry), item: item.id, title, ...(wroteBody && body && { body }) };
    title = entry.earlier?.title ?? title;
    if (wroteBody) body = entry.earlier?.bodyFile && readEarlierBody(snapshot, entry.earlier.bodyFile);
    return logged;
  });
  return entries.reverse();
}

function kindOfEntry({ from, to, edited, closed }: BoardHistoryEntry): "created" | "move" | "comment" | "edit" {
  if (from === null) return "created";
  return from !== to || closed ? "move" : edited ? "edit" : "comment";
}

function runEntries(snapshot: Snapshot, item: number): LogEntry[] {
  return readRunEvents(snapshot, item).map(({ kind, ...event }) => ({ ...event, kind: "run", item, event: kind }));
}

function mentions(entry: LogEntry, text: string): boolean {
  let searched: (string | null | undefined)[];
  if (entry.kind === "message") searched = [entry.from, entry.to, entry.subject, entry.verdict];
  else if (entry.kind === "run") searched = [entry.by, entry.summary];
  else
    searched = [entry.by, entry.note, entry.kind === "created" ? entry.title : entry.kind === "move" ? entry.to : null];
  return [...searched, entry.commit, entry.body].some((value) => value?.toLowerCase().includes(text));
}

import {
  type OpenWork,
  readOpenItemsOnly,
  readOpenWork,
  type SettlingRules,
  type Wanted,
} from "../../store/index/open-work";
import { readItems } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Snapshot } from "../../store/journal/snapshot";
import { type BoardInbox, eachMessageOnBoard, readInboxes } from "../../store/mail/inbox-files";
import { lateAmong } from "../../store/mail/late-mail";
import { type MessageSummary, openAsks, summaryOf } from "../mail/asks";
import { dealtWithTest } from "../mail/attention";
import { lookUpAmong } from "../rules/dependencies";
import { hasLiveRun, isFinished } from "../rules/run-rules";

/** All that the views are derived from. */
export interface Contents {
  items: BoardItem[];
  messages: MessageSummary[];
  inboxes: BoardInbox[];
  /** On a tracked board, the messages that git brought in below a cursor. They are unread too. */
  lateMail?: Set<MessageSummary>;
  /** The finished items that `items` leaves out. */
  leftOut?: OpenWork["leftOut"];
}

const SETTLING: SettlingRules = {
  isFinished: (item) => isFinished(item) && !hasLiveRun(item),
  needingAttention(snapshot, work) {
    const contents = withLateMail(snapshot, work);
    return new Set([...openAsks(contents.messages, lookUpAmong(contents.items)), ...unattendedMail(contents)]);
  },
};

/**
 * The contents without what is settled: finished items, and mail about them that needs no attention. For open asks,
 * unattended mail and next moves it gives the same answers as the whole board, at the cost of the open work alone.
 */
export function readOpenContents(snapshot: Snapshot, wanted?: Wanted): Contents & OpenWork {
  return withLateMail(snapshot, readOpenWork(snapshot, SETTLING, wanted));
}

/** Every unfinished item and each that those wait for, by id. Other finished items may be among them. */
export function readOpenItems(snapshot: Snapshot): BoardItem[] {
  return readOpenItemsOnly(snapshot, SETTLING);
}

/** Opens every item and every message. */
export function readContents(snapshot: Snapshot): Contents {
  const items = readItems(snapshot);
  const messages = Array.from(eachMessageOnBoard(snapshot), summaryOf);
  return withLateMail(snapshot, { items, messages, inboxes: readInboxes(snapshot) });
}

function withLateMail<T extends Contents>(snapshot: Snapshot, contents: T): T {
  return { ...contents, lateMail: lateMailAmong(snapshot, contents.messages, contents.inboxes) };
}

export function lateMailAmong(
  snapshot: Snapshot,
  messages: MessageSummary[],
  inboxes: BoardInbox[],
): Set<MessageSummary> {
  const lateIn = ({ agent, cursor }: BoardInbox): MessageSummary[] => {
    const own = messages.filter(({ to }) => to === agent);
    return snapshot.tolerating(() => lateAmong(snapshot, agent, cursor, own)) ?? [];
  };
  return new Set(snapshot.board.tracked ? inboxes.flatMap(lateIn) : []);
}

/** The mail above each cursor that still asks for attention. */
export function unattendedMail(contents: Contents): MessageSummary[] {
  const isDealtWith = dealtWithTest(contents.messages, lookUpAmong(contents.items));
  return unreadMessages(contents).filter((message) => !isDealtWith(message));
}

export function unreadMessages(contents: Contents): MessageSummary[] {
  return contents.messages.filter(aboveCursorTest(contents));
}

/** Says whether `watch` has yet to deliver a message. */
export function aboveCursorTest({ inboxes, lateMail }: Contents): (message: MessageSummary) => boolean {
  const cursors = new Map(inboxes.map(({ agent, cursor }) => [agent, cursor]));
  return (message) => message.number > (cursors.get(message.to) ?? 0) || lateMail?.has(message) === true;
}

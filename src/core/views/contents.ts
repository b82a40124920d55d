import { readItems } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Snapshot } from "../../store/journal/snapshot";
import { eachMessageOnBoard } from "../../store/mail/inbox-files";
import { lateAmong } from "../../store/mail/late-mail";
import { type MessageSummary, summaryOf } from "../rules/asks";
import { type BoardInbox, readInboxes } from "./status";

/** All that the views are derived from. */
export interface Contents {
  items: BoardItem[];
  messages: MessageSummary[];
  inboxes: BoardInbox[];
  /** On a tracked board, the messages that git brought in below a cursor. They are unread too. */
  lateMail?: Set<MessageSummary>;
}

export function readContents(snapshot: Snapshot): Contents {
  const items = readItems(snapshot);
  const messages = Array.from(eachMessageOnBoard(snapshot), summaryOf);
  const inboxes = readInboxes(snapshot);
  return { items, messages, inboxes, lateMail: lateMailAmong(snapshot, messages, inboxes) };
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

export function unreadMessages(contents: Contents): MessageSummary[] {
  return contents.messages.filter(aboveCursorTest(contents));
}

/** Says whether `watch` has yet to deliver a message. */
export function aboveCursorTest({ inboxes, lateMail }: Contents): (message: MessageSummary) => boolean {
  const cursors = new Map(inboxes.map(({ agent, cursor }) => [agent, cursor]));
  return (message) => message.number > (cursors.get(message.to) ?? 0) || lateMail?.has(message) === true;
}

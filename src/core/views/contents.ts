import { readItems } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Snapshot } from "../../store/journal/snapshot";
import { eachMessageOnBoard } from "../../store/mail/inbox-files";
import { type MessageSummary, summaryOf } from "../rules/asks";
import { type BoardInbox, readInboxes } from "./status";

/** All that the views are derived from. */
export interface Contents {
  items: BoardItem[];
  messages: MessageSummary[];
  inboxes: BoardInbox[];
}

export function readContents(snapshot: Snapshot): Contents {
  return {
    items: readItems(snapshot),
    messages: Array.from(eachMessageOnBoard(snapshot), summaryOf),
    inboxes: readInboxes(snapshot),
  };
}

export function unreadMessages(contents: Contents): MessageSummary[] {
  return contents.messages.filter(aboveCursorTest(contents));
}

export function aboveCursorTest({ inboxes }: Contents): (message: MessageSummary) => boolean {
  const cursors = new Map(inboxes.map(({ agent, cursor }) => [agent, cursor]));
  return ({ to, number }) => number > (cursors.get(to) ?? 0);
}

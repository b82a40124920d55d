import { isClosed } from "../../core/rules/history";
import { type LogEntry, logOf, messageEntry, messagesAbout } from "../../core/views/log";
import { type MergedEntry, withoutRepeats } from "../../core/views/log-repeats";
import { readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import type { HeldContents } from "../held-contents";
import { type Card, cardOf } from "./card";
import { type Offer, offerOf } from "./change";
import { messageReader, type ShownMessage } from "./mail";

export type ShownEntry = MergedEntry<Exclude<LogEntry, { kind: "message" }> | ({ kind: "message" } & ShownMessage)>;

export interface ItemView {
  card: Card;
  body: string;
  /** The items that it comes after, and those that come after it. */
  after: Related[];
  before: Related[];
  log: ShownEntry[];
  offer: Offer | undefined;
}

type Related = Pick<BoardItem, "id" | "title" | "state"> & { isClosed: boolean };

export function itemView(board: Board, contents: HeldContents, id: number): ItemView {
  const snapshot = readBoard(board);
  const { lookUp } = contents;
  // The file says why an item is not held: unknown, or damaged.
  const item = lookUp(id) ?? readItem(snapshot, id);
  const about = messageReader(snapshot, contents)(messagesAbout(contents.messages, id));
  const messages = about.map((message) => messageEntry(message, message.open));
  const related = (other: BoardItem): Related => ({
    id: other.id,
    title: other.title,
    state: other.state,
    isClosed: isClosed(other),
  });
  return {
    card: cardOf(board, item, contents),
    body: item.body ?? "",
    after: (item.after ?? []).flatMap((other) => lookUp(other) ?? []).map(related),
    before: contents.items.filter(({ after }) => after?.includes(id)).map(related),
    log: withoutRepeats(logOf(snapshot, item, messages)) as ShownEntry[],
    offer: offerOf(snapshot, item),
  };
}

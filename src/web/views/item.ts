import { type LogEntry, messageEntry, messagesAbout, storyOf } from "../../core/log";
import type { Board } from "../../store/board";
import { readItem } from "../../store/item-files";
import type { BoardItem } from "../../store/item-format";
import { readBoard } from "../../store/snapshot";
import type { HeldContents } from "../live-board";
import { type Card, cardOf } from "./card";
import { type Letter, letterReader } from "./mail";

export type StoryEntry = Exclude<LogEntry, { kind: "message" }> | ({ kind: "message" } & Letter);

export interface ItemView {
  card: Card;
  body: string;
  /** The items that it comes after, and those that come after it. */
  after: Related[];
  before: Related[];
  story: StoryEntry[];
}

type Related = Pick<BoardItem, "id" | "title" | "state">;

export function itemView(board: Board, contents: HeldContents, id: number): ItemView {
  const snapshot = readBoard(board);
  const { lookUp } = contents;
  // The file says why an item is not held: unknown, or damaged.
  const item = lookUp(id) ?? readItem(snapshot, id);
  const letters = letterReader(snapshot, contents)(messagesAbout(contents.messages, id));
  const messages = letters.map((letter) => messageEntry(letter, letter.open));
  const related = ({ id, title, state }: BoardItem): Related => ({ id, title, state });
  return {
    card: cardOf(item, contents),
    body: item.body ?? "",
    after: (item.after ?? []).flatMap((other) => lookUp(other) ?? []).map(related),
    before: contents.items.filter(({ after }) => after?.includes(id)).map(related),
    story: storyOf(snapshot, item, messages) as StoryEntry[],
  };
}

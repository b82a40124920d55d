import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { readMessageFile } from "../../store/mail/inbox-files";
import type { HeldMessage } from "../live-board";

const WORDS_REMEMBERED = 20;

/** Which bodies hold the latest words. They stay on disk, and neither a change nor one more letter reopens them all. */
const remembered = new Map<string, WeakMap<HeldMessage, boolean>>();

/** Finds the items that hold every word somewhere in their own text or their messages. `#12` is an id. */
export function searchFor(board: Board, search: string, messages: HeldMessage[]): (item: BoardItem) => boolean {
  const words = [...new Set(search.match(/\S+/g))];
  if (words.length === 0) return () => true;
  const snapshot = readBoard(board);
  const mail = new Map<number | null, HeldMessage[]>(messages.map(({ item }) => [item, []]));
  for (const message of messages) mail.get(message.item)?.push(message);
  const tests = words.map((word) => {
    const id = Number(word.match(/^#?(\d+)$/)?.[1]);
    if (word.startsWith("#") && id) return (item: BoardItem) => item.id === id;
    // A pattern ignores case without copying each text that it looks through.
    const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
    const holds = (text: string | null | undefined): boolean => Boolean(text) && pattern.test(text as string);
    const isInBody = remembering(word, ({ to, entry }) =>
      holds(snapshot.tolerating(() => readMessageFile(snapshot, to, entry))?.body),
    );
    return (item: BoardItem) =>
      item.id === id ||
      [item.title, item.assignee, item.reviewer, item.body].some(holds) ||
      item.history.some(({ note, commit }) => holds(note) || holds(commit)) ||
      mail.get(item.id)?.some((message) => holds(message.subject) || isInBody(message));
  });
  return (item) => tests.every((test) => test(item));
}

function remembering(word: string, holds: (message: HeldMessage) => boolean): typeof holds {
  const [known = new WeakMap(), shorter] = [remembered.get(word), remembered.get(word.slice(0, -1))];
  remembered.set(word, known);
  if (remembered.size > WORDS_REMEMBERED) remembered.delete(remembered.keys().next().value as string);
  return (message) => {
    if (!known.has(message)) known.set(message, shorter?.get(message) !== false && holds(message));
    return known.get(message) === true;
  };
}

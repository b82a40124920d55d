import { messageKey } from "../../store/index/topics";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { readMessageFile } from "../../store/mail/inbox-files";
import type { HeldMessage } from "../held-contents";

const TERMS_REMEMBERED = 20;
const SNIPPET = { before: 30, after: 70 };

/** Where a search found an item, if not in its title. */
export interface Hit {
  snippet: [before: string, found: string, after: string];
  /** The key of the message that holds it. */
  message?: string | undefined;
}

export interface Search {
  finds(item: BoardItem): boolean;
  hitIn(item: BoardItem): Hit | undefined;
}

type Place = { text: string } | { message: HeldMessage };

/** Which bodies hold the latest terms. Bodies stay on disk, and this way each typed letter does not reopen them all. */
const remembered = new Map<string, WeakMap<HeldMessage, boolean>>();

/** Finds the items that hold every word or "quoted phrase" in their own text or their messages. `#12` is an id. */
export function searchFor(board: Board, search: string, messages: HeldMessage[]): Search {
  const typed = [...search.matchAll(/["“”]([^"“”]*)["“”]?|\S+/g)].map(([word, phrase]) => (phrase ?? word).trim());
  const terms = [...new Set(typed)].filter(Boolean);
  if (terms.length === 0) return { finds: () => true, hitIn: () => undefined };

  const snapshot = readBoard(board);
  const mail = new Map<number | null, HeldMessage[]>(messages.map(({ item }) => [item, []]));
  for (const message of messages) mail.get(message.item)?.push(message);
  const bodyOf = ({ to, entry }: HeldMessage): string =>
    snapshot.tolerating(() => readMessageFile(snapshot, to, entry))?.body ?? "";

  const finders = terms.map((term) => {
    const id = Number(term.match(/^#?(\d+)$/)?.[1]);
    // A pattern ignores case without copying each text. A phrase may be broken over two lines.
    const pattern = new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "iu");
    const holds = (text: string | null | undefined): text is string => Boolean(text) && pattern.test(text as string);
    const isInBody = remembering(term, (message) => holds(bodyOf(message)));

    const placeIn = (item: BoardItem): Place | undefined => {
      if (item.id === id) return { text: item.title };
      if (term.startsWith("#") && id) return undefined;
      const text = textsOf(item).find(holds);
      if (text !== undefined) return { text };
      const message = mail.get(item.id)?.find((one) => holds(one.subject) || holds(one.from) || isInBody(one));
      return message && { message };
    };
    return { pattern, placeIn };
  });

  return {
    finds: (item) => finders.every(({ placeIn }) => placeIn(item)),
    hitIn(item) {
      for (const { pattern, placeIn } of finders) {
        const place = placeIn(item);
        if (!place || ("text" in place && place.text === item.title)) continue;
        if ("text" in place) return { snippet: snippetOf(place.text, pattern) };
        const { from, to, number, subject } = place.message;
        const text = `${from}: ${subject} ${bodyOf(place.message)}`;
        return { snippet: snippetOf(text, pattern), message: messageKey(to, number) };
      }
      return undefined;
    },
  };
}

function textsOf({ title, body, assignee, reviewer, branch, history }: BoardItem): (string | null | undefined)[] {
  const texts = [title, body, assignee, reviewer, branch];
  for (const { note, by, commit } of history) texts.push(note, by, commit);
  return texts;
}

function snippetOf(text: string, pattern: RegExp): Hit["snippet"] {
  const { index, 0: found } = pattern.exec(text) ?? { index: 0, 0: "" };
  const [start, end] = [Math.max(0, index - SNIPPET.before), index + found.length + SNIPPET.after];
  const before = (start > 0 ? "…" : "") + text.slice(start, index);
  const after = text.slice(index + found.length, end) + (end < text.length ? "…" : "");
  return [before.toWellFormed(), found, after.toWellFormed()];
}

function remembering(term: string, holds: (message: HeldMessage) => boolean): typeof holds {
  const [known = new WeakMap(), shorter] = [remembered.get(term), remembered.get(term.slice(0, -1))];
  remembered.set(term, known);
  if (remembered.size > TERMS_REMEMBERED) remembered.delete(remembered.keys().next().value as string);

  return (message) => {
    if (!known.has(message)) known.set(message, shorter?.get(message) !== false && holds(message));
    return known.get(message) === true;
  };
}

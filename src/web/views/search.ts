import type { MessageSummary } from "../../core/asks";
import type { BoardItem } from "../../store/item-format";

/** Finds the items that hold every word somewhere in their own text or their messages' subjects. `#12` is an id. */
export function searchFor(search: string, messages: MessageSummary[]): (item: BoardItem) => boolean {
  const tests = [...new Set(search.match(/\S+/g))].map((word) => {
    // A pattern ignores case without copying each text that it looks through.
    const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
    const holds = (text: string | null | undefined): boolean => Boolean(text) && pattern.test(text as string);
    const id = Number(word.match(/^#?(\d+)$/)?.[1]);
    if (word.startsWith("#") && id) return (item: BoardItem) => item.id === id;
    const mentioned = new Set(messages.filter(({ subject }) => holds(subject)).map(({ item }) => item));
    return (item: BoardItem) =>
      item.id === id ||
      mentioned.has(item.id) ||
      [item.title, item.assignee, item.reviewer, item.body].some(holds) ||
      item.history.some(({ note, commit }) => holds(note) || holds(commit));
  });
  return (item) => tests.every((test) => test(item));
}

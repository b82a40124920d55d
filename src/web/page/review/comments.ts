import type { Signal } from "../data/signal";
import { stored } from "../data/stored";

const LONGEST_QUOTE = 300;

/** A comment on one line of a diff, which has not been sent yet. */
export interface LineComment {
  id: string;
  /** The commit whose verdict it goes with. */
  commit: string;
  path: string;
  line: number;
  /** The number is then that of the file before the change. */
  isRemoved: boolean;
  quote: string;
  text: string;
}

const NONE: LineComment[] = [];

export function commentsOfItem(item: number): Signal<LineComment[]> {
  return stored(`comments ${item}`, NONE);
}

/** Those that say something, in the order of the code. */
export function commentsOn(item: number, commit: string | undefined): LineComment[] {
  return commentsOfItem(item)
    .value.filter((comment) => comment.commit === commit && comment.text.trim())
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}

export function startComment(item: number, place: Omit<LineComment, "id" | "text">): void {
  const all = commentsOfItem(item);
  all.set([...all.value, { ...place, id: crypto.randomUUID(), text: "" }]);
}

export function changeComments(item: number, comments: LineComment[], changes: Partial<LineComment>): void {
  const all = commentsOfItem(item);
  all.set(all.value.map((one) => (comments.some(({ id }) => id === one.id) ? { ...one, ...changes } : one)));
}

/** A comment that was changed since it was passed here stays. */
export function removeComments(item: number, comments: LineComment[]): void {
  const all = commentsOfItem(item);
  all.set(all.value.filter((one) => !comments.includes(one)));
}

export function placeOf({ path, line, isRemoved }: LineComment): string {
  return `${path}:${line}${isRemoved ? " (removed line)" : ""}`;
}

/** Sends a note with the comments below it, and forgets them once that has worked. */
export async function sendingComments<T>(
  item: number,
  comments: LineComment[],
  note: string,
  send: (text: string) => Promise<T>,
): Promise<T> {
  const result = await send([note.trim(), ...comments.map(asText)].filter(Boolean).join("\n\n"));
  if (result !== undefined) removeComments(item, comments);
  return result;
}

/** The line is indented inside its quote, so that Markdown takes it for code and leaves it as it is. */
function asText(comment: LineComment): string {
  const line = comment.quote.trim().replaceAll("\r", " ");
  const quote = line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE).toWellFormed()}…` : line;
  return `${placeOf(comment)}\n>     ${quote}\n\n${comment.text.trim()}`;
}

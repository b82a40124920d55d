import { counted } from "../../../core/counted";
import type { Signal } from "../data/signal";
import { stored } from "../data/stored";
import { confirm } from "../forms/dialogs";

const LONGEST_QUOTE = 300;

/** A comment on one line of a diff, which has not been sent yet. */
export interface LineComment {
  id: string;
  /** The commit whose verdict it goes with. */
  commit: string;
  /** The commit that its line number belongs to. It differs once the comment is kept for a newer one. */
  writtenOn: string;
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

/** Those that say something, on whichever commit, in the order of the code. */
export function unsentComments(item: number): LineComment[] {
  return commentsOfItem(item)
    .value.filter(({ text }) => text.trim())
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}

export function commentsOn(item: number, commit: string | undefined): LineComment[] {
  return unsentComments(item).filter((comment) => comment.commit === commit);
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

export function placeOf({ path, line, isRemoved, commit, writtenOn }: LineComment): string {
  const origin = writtenOn === commit ? "" : ` (on commit ${writtenOn.slice(0, 7)})`;
  return `${path}:${line}${isRemoved ? " (removed line)" : ""}${origin}`;
}

/** Sends a note with the comments below it, and forgets them once that has worked. Asks before it leaves others out. */
export async function sendingComments<T>(
  item: number,
  comments: LineComment[],
  note: string,
  send: (text: string) => Promise<T>,
): Promise<T | undefined> {
  const others = unsentComments(item).filter((one) => !comments.some(({ id }) => id === one.id));
  const warning = `This leaves out ${counted(others.length, "comment")} that you wrote on another commit. You can keep or discard them above the item's diff.`;
  if (others.length > 0 && !(await confirm("Send without your earlier comments?", warning, "Send without them")))
    return undefined;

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

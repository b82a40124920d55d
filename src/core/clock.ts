import { badArgument } from "../errors";
import type { Change } from "../store/journal/change";
import { readLatestTime } from "../store/journal/latest-time";
import { withoutWarnings } from "../store/journal/snapshot";
import { inboxOf, inboxOwners } from "../store/mail/inbox-files";
import { parseBoardMessage } from "../store/mail/message-format";
import { listNumbered } from "../store/series/numbering";

export interface Timed {
  /** The clock, for tests and imports. Default: the system's. */
  now?: (() => Date) | undefined;
}

/**
 * The time to record for a change: the clock's, or just after the previous transaction's if the clock is not past that.
 * So stored times put changes in the order in which they landed, also after the clock was set back. Call it inside the
 * transaction, after reading what the change is about. A time given with `now` is recorded as it is.
 */
export function stamp(change: Change, { now }: Timed = {}): string {
  if (now !== undefined) return currentDate({ now }).toISOString();
  change.timeMs = Math.max(Date.now(), (change.timeMs ?? previousTime(change)) + 1);

  // An item or an ask that came by git may bear a faster clock's time. That is not noted for the whole board, since
  // one mistyped year in a hand edit would then date every later change.
  const timesRead = Array.from(change.seen, ([file, text]) => timeIn(file, text));
  return new Date(timesRead.reduce((latest, read) => Math.max(latest, read + 1), change.timeMs)).toISOString();
}

/** The journal knows only what this release wrote on this machine. For the rest, each inbox's newest message tells. */
function previousTime(change: Change): number {
  const { board } = change;
  const noted = readLatestTime(board);
  if (noted !== undefined && !board.tracked) return noted;

  // Its own snapshot, so that a damaged file in somebody else's inbox adds no warning to this change.
  const quiet = withoutWarnings(change);
  const newestIn = (agent: string): number => {
    const file = listNumbered(quiet, inboxOf(agent)).at(-1)?.file;
    return file ? timeIn(file, quiet.read(file) ?? "") : 0;
  };
  return Math.max(noted ?? 0, ...inboxOwners(quiet).map((agent) => quiet.tolerating(() => newestIn(agent)) ?? 0));
}

/** When a message was sent, or an item or a run last changed. 0 if the file does not say. */
function timeIn(file: string, text: string): number {
  const time = file.endsWith(".md") ? parseBoardMessage(text).at : text.match(/"updatedAt":\s*"([^"]*)"/)?.[1];
  const timeMs = Date.parse(time ?? "");
  // A year of five digits would no longer sort as text.
  return timeMs < Date.UTC(9999, 0) ? timeMs : 0;
}

export function currentDate({ now = (): Date => new Date() }: Timed): Date {
  const date: unknown = typeof now === "function" && now();
  if (!(date instanceof Date) || Number.isNaN(date.getTime())) {
    throw badArgument("Invalid now: give a function that returns a Date.");
  }
  return date;
}

/** For a stable sort into time order. UTC ISO times sort as text. */
export function byTime(a: { at: string }, b: { at: string }): number {
  return Number(a.at > b.at) - Number(a.at < b.at);
}

import { badArgument } from "../errors";
import { sleep } from "../store/disk/sleep";
import type { Change } from "../store/journal/change";

export interface Timed {
  /** The clock, for tests and imports. Default: the system's. */
  now?: (() => Date) | undefined;
}

let lastStampMs = 0;

/** The time to record for a change. Call it inside the transaction, so that times follow the order of changes. */
export function stamp(_change: Change, { now }: Timed = {}): string {
  if (now !== undefined) return currentTime({ now });
  // Time alone orders a verdict and an ask in different inboxes, so two changes never share one.
  if (Date.now() === lastStampMs) sleep(1);
  lastStampMs = Date.now();
  return new Date(lastStampMs).toISOString();
}

export function currentTime({ now = (): Date => new Date() }: Timed): string {
  const date: unknown = typeof now === "function" && now();
  if (!(date instanceof Date) || Number.isNaN(date.getTime())) {
    throw badArgument("Invalid now: give a function that returns a Date.");
  }
  return date.toISOString();
}

/** For a stable sort into time order. UTC ISO times sort as text. */
export function byTime(a: { at: string }, b: { at: string }): number {
  return Number(a.at > b.at) - Number(a.at < b.at);
}

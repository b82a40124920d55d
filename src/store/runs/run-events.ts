import * as v from "valibot";
import { parseJsonFile } from "../disk/json-file";
import { formatJson } from "../disk/text";
import type { Change } from "../journal/change";
import type { Snapshot } from "../journal/snapshot";
import { listNumbered, type NumberedFile, type Series, takeNumber } from "../series/numbering";

export const RUNS = "runs";

/** One thing that happened in an item's run, kept for good and shown by `log`. */
export interface RunEvent {
  at: string;
  kind: string;
  by: string | null;
  /** One line for people. */
  summary: string;
  /** Longer text for people, such as a hand-in or findings. */
  body?: string | undefined;
  commit?: string | undefined;
}

function eventSchema(): v.GenericSchema<RunEvent> {
  return v.object({
    at: v.string(),
    kind: v.string(),
    by: v.nullable(v.string()),
    summary: v.string(),
    body: v.optional(v.string()),
    commit: v.optional(v.string()),
  });
}

export function appendRunEvent(change: Change, item: number, event: RunEvent): void {
  change.write(takeNumber(change, eventsOf(item), event.kind).file, formatJson(event));
}

export function readRunEvents(snapshot: Snapshot, item: number): RunEvent[] {
  return listNumbered(snapshot, eventsOf(item))
    .flatMap((entry) => snapshot.tolerating(() => readRunEventFile(snapshot, entry)) ?? [])
    .map((event) => (holdsOutput(event) ? { ...event, body: undefined } : event));
}

/** Board 0.1 stored a failed command's output, which may hold secrets. Only it named the log in a gate's summary. */
export function holdsOutput(event: RunEvent | undefined): boolean {
  return !!event?.body && event.kind.startsWith("gate-") && event.summary.includes(" (log: ");
}

export function readRunEventFile(snapshot: Snapshot, { file }: NumberedFile): RunEvent {
  return parseJsonFile(snapshot.shown(file), snapshot.read(file) ?? "", eventSchema);
}

/** The ids of the items that have, or once had, a run. */
export function itemsWithRuns(snapshot: Snapshot): number[] {
  const ids = snapshot.list(RUNS).filter((name) => /^\d+$/.test(name));
  return ids.map(Number).sort((a, b) => a - b);
}

export function eventsOf(item: number): Series {
  return { folder: `${RUNS}/${item}/events`, extension: ".json", fallbackSlug: "event" };
}

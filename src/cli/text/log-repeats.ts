import type { LogEntry } from "../../core/views/log";

/** An entry, with what the entries that repeat it had to add. */
export type Told = LogEntry & { forced?: boolean | undefined };

/** The message that goes with each of these says the same, and more. */
const MAILED_EVENTS = ["asked", "answered", "withdrawn", "blocked"];
const VERDICT_EVENTS = ["gate-passed", "gate-changes-requested"];

/**
 * One deed can stand in the history, an inbox and the run's events; once is enough for a reader.
 * Unless the log `isWhole`, an event's message may be missing from it, so the event stays.
 */
export function withoutRepeats(entries: LogEntry[], isWhole: boolean): Told[] {
  const decisions = new Set(
    entries.flatMap((entry) => (entry.kind === "run" ? `${entry.by} Item ${entry.item}: ${entry.summary}` : [])),
  );
  return entries.flatMap((entry, index): Told | [] => {
    if (entry.kind === "run") {
      // A gate's result has an author only when it is a reviewer's verdict.
      const isMailed = MAILED_EVENTS.includes(entry.event) || (VERDICT_EVENTS.includes(entry.event) && entry.by);
      return isWhole && isMailed ? [] : entry;
    }
    if (entry.kind !== "message") return isMadeBy(entry, entries[index + 1]) ? [] : entry;
    // It only wakes the assignee to a person's decision.
    if (decisions.has(`${entry.from} ${entry.subject}`)) return [];
    const before = entries[index - 1];
    return isMadeBy(before, entry) ? { ...entry, commit: before.commit ?? entry.commit, forced: before.forced } : entry;
  });
}

/** A verdict makes a move, and an offered commit a comment. */
function isMadeBy(entry: LogEntry | undefined, message: LogEntry | undefined): entry is HistoryEntry {
  if (message?.kind !== "message" || (entry?.kind !== "move" && entry?.kind !== "comment")) return false;
  return message.at === entry.at && message.from === entry.by && message.subject === entry.note;
}

type HistoryEntry = Exclude<LogEntry, { kind: "message" | "run" }>;

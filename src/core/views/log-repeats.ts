import { HUMAN } from "../rules/states";
import type { LogEntry } from "./log";

/** A log entry. When a move and its message are shown as one, the message takes the move's `commit` and `forced`. */
export type MergedEntry<Entry = LogEntry> = Entry & { forced?: boolean | undefined };

type HistoryEntry = Exclude<LogEntry, { kind: "message" | "run" }>;

/** The message that goes with each of these run events says the same, and more. */
const MAILED_EVENTS = ["asked", "answered", "withdrawn", "blocked"];
const VERDICT_EVENTS = ["gate-passed", "gate-changes-requested"];

/**
 * A verdict stands in the history, in an inbox and among its run's events; once is enough for a reader.
 * A log that `--grep` has narrowed is not whole: an event's message may be missing from it, so the event stays.
 */
export function withoutRepeats<Entry extends LogEntry>(entries: Entry[], isWhole = true): MergedEntry<Entry>[] {
  const changes = new Set(entries.flatMap((entry) => (isEditOrClosing(entry) ? `${entry.item} ${entry.at}` : [])));
  return entries.flatMap((entry, index): MergedEntry<Entry>[] => {
    if (entry.kind === "run") {
      // A gate's result has an author only when it is a reviewer's verdict.
      const isMailed = MAILED_EVENTS.includes(entry.event) || (VERDICT_EVENTS.includes(entry.event) && entry.by);
      return isWhole && isMailed ? [] : [entry];
    }
    if (entry.kind !== "message") return cameWith(entry, entries[index + 1]) ? [] : [entry];

    // The person's notice only wakes the worker to a decision that the run's events have.
    if (entry.notice && entry.from === HUMAN) return [];
    // It only tells someone who is affected of that edit or closing.
    if (!entry.request && changes.has(`${entry.item} ${entry.at}`)) return [];
    const before = entries[index - 1];
    return [
      cameWith(before, entry) ? { ...entry, commit: before.commit ?? entry.commit, forced: before.forced } : entry,
    ];
  });
}

function isEditOrClosing(entry: LogEntry): boolean {
  return entry.kind === "edit" || (entry.kind === "move" && entry.closed === true);
}

/** A verdict and `submit` each make a move with their message, and an offered commit makes a comment. */
function cameWith(entry: LogEntry | undefined, message: LogEntry | undefined): entry is HistoryEntry {
  if (message?.kind !== "message" || (entry?.kind !== "move" && entry?.kind !== "comment")) return false;
  if (message.at !== entry.at || message.item !== entry.item) return false;
  return entry.requested ? message.request === true : message.from === entry.by && message.subject === entry.note;
}

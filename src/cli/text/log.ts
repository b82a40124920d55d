import type { LogEntry, LogInput } from "../../core/views/log";
import { type MergedEntry, withoutRepeats } from "../../core/views/log-repeats";
import { shortCommit } from "../../git/git";
import { indented, paragraphs } from "./layout";
import type { Style } from "./style";
import { moment } from "./time";

/** A Markdown list that reads as well in a terminal as in a pull request. Long text is quoted under its entry. */
export function logText(style: Style, all: LogEntry[], { id: item, grep }: LogInput): string {
  const entries = withoutRepeats(all, grep === undefined);
  const title = all.findLast((entry) => "title" in entry)?.title;
  const heading = item !== undefined && `### Item ${item}${title ? `: ${inline(style, title)}` : ""}`;
  const lines = entries.map((entry, index) => {
    // "item 3", since a pull request would link "#3" to its own issue 3.
    const about = item === undefined && entry.item !== null ? ` · item ${entry.item}` : "";
    const short = shortCommit(entry.commit ?? "");
    const commit =
      short && !(entry.kind === "message" && entry.subject.includes(short)) ? ` at ${inline(style, short)}` : "";
    const [headline, text] = describe(style, entry, commit);
    const quote = text && !isCopyOf(entries[index + 1], entry) ? `\n${indented(style.block(text), "  > ")}` : "";
    return `- ${style.paint("dim", moment(entry.at) + about)} · ${headline}${quote}`;
  });
  return paragraphs(heading, lines.join("\n") || "Nothing to show.");
}

function describe(
  style: Style,
  entry: MergedEntry,
  commit: string,
): [headline: string, text: string | null | undefined] {
  const who = (name: string | null): string => `**${inline(style, name || "someone")}**`;
  switch (entry.kind) {
    case "message":
      return [
        `${who(entry.from)} to ${entry.to}/${entry.number}${marksOf(style, entry)}${commit}: ${inline(style, entry.subject)}`,
        entry.body,
      ];
    case "run":
      return [`${who(entry.by ?? "run")}${commit}: ${inline(style, entry.summary)}`, entry.body];
    case "created":
      return [`${who(entry.by)} added: ${inline(style, entry.title)}`, entry.body];
    case "move":
      if (entry.closed) return [`${who(entry.by)} closed it`, entry.note];
      return [
        `${who(entry.by)} ${entry.forced ? "forced" : "moved"} it to ${style.state(entry.to)}${commit}`,
        entry.note,
      ];
    case "edit":
      return [`${who(entry.by)} edited it`, paragraphs(entry.note ?? "", entry.body)];
    case "comment":
      return [`${who(entry.by)} commented${commit}`, entry.note];
  }
}

function marksOf(
  style: Style,
  { from, to, verdict, ask, request, open, re, withdraw, forced }: Extract<MergedEntry, { kind: "message" }>,
): string {
  const marks = [
    verdict && `verdict ${style.state(verdict)}`,
    forced && "forced",
    ask && `${open ? "open " : ""}${request ? "request for review" : "ask"}`,
    re && `answers ${re.map((number) => `${inline(style, from)}/${number}`).join(", ")}`,
    withdraw && `withdraws ${withdraw.map((number) => `${to}/${number}`).join(", ")}`,
  ].filter(Boolean);
  return marks.length > 0 ? ` (${marks.join("; ")})` : "";
}

function isCopyOf(next: LogEntry | undefined, entry: LogEntry): boolean {
  return next?.kind === "message" && entry.kind === "message" && next.at === entry.at && next.body === entry.body;
}

/** One line of users' text that Markdown shows as it is. An underscore inside a word means nothing there, and stays readable. */
function inline(style: Style, text: string): string {
  return style.line(text).replace(/[\\<[*`~]|&(?=#?\w+;)|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

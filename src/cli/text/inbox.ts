import type { InboxItem, InboxMessage, InboxView } from "../../core/views/inbox";
import { shortCommit } from "../../git/git";
import { runLabel } from "./item";
import { paragraphs, section } from "./layout";
import type { Style } from "./style";
import { age } from "./time";

export function inboxText(style: Style, view: InboxView): string {
  const { agent, unread, awaiting, waitingOn, items, runs = [], omitted } = view;
  const messageRow = ({ number, from, to, item, at, verdict, commit, subject }: InboxMessage): string[] => [
    String(number),
    style.line(`${from} → ${to}`),
    item === null ? "" : `#${item}`,
    age(at),
    verdict ? style.state(verdict) : "",
    style.line(shortCommit(commit ?? "")),
    style.line(subject),
  ];
  const itemRows = ({ id, state, title, command, run }: InboxItem): string[][] => [
    [`#${id}`, style.state(state), `${style.line(title)}${run ? `  (run ${runLabel(style, run)})` : ""}`],
    ["", "", style.paint("cyan", command)],
  ];
  if (agent === null) return section(style, "Open asks", awaiting.map(messageRow)) || "No open asks.";
  const left = Object.entries(omitted ?? {}).map(([list, count]) => `${count} more in ${list}`);
  const text = paragraphs(
    section(style, `Unread (read with: board watch ${agent})`, unread.map(messageRow)),
    section(
      style,
      `Awaiting your reply (board send <agent> <subject> --re <number> --from ${agent})`,
      awaiting.map(messageRow),
    ),
    section(style, "Waiting on others", waitingOn.map(messageRow)),
    section(style, "Your move", items.flatMap(itemRows)),
    section(style, "Your runs that wait", runs.flatMap(itemRows)),
    omitted && `Not shown: ${left.join(", ")}. Add --all to see everything.`,
  );
  return text || `Nothing waits for ${agent}. Find work with: board take --by ${agent}`;
}

import { counted } from "../../core/counted";
import { HUMAN } from "../../core/rules/states";
import { workplaceOf } from "../../core/rules/workplace";
import type { InboxItem, InboxMessage, InboxView } from "../../core/views/inbox";
import { shortCommit } from "../../git/git";
import { runLabel } from "./item";
import { paragraphs, section } from "./layout";
import type { Style } from "./style";
import { age } from "./time";

export function inboxText(style: Style, view: InboxView): string {
  const { agent, unread, awaiting, waitingOn, items, runs = [], notLanded = [], free, omitted } = view;
  const messageRows = (messages: InboxMessage[]): string[][] =>
    messages.flatMap((message) => rowsOfMessage(style, message));
  const itemRows = (entries: InboxItem[]): string[][] => entries.flatMap((entry) => rowsOfItem(style, entry));
  if (agent === null) return section(style, "Open asks", messageRows(awaiting)) || "No open asks.";

  // The person's entries have their reason and command, so the mail that only points at them is not listed again.
  const explained = new Set<number | null>(items.filter(({ reason }) => reason).map(({ id }) => id));
  const asks = awaiting.filter(
    ({ number, command }) => !items.some((item) => item.command === command || item.run?.question === number),
  );
  const news = unread.filter(
    ({ number, item, notice }) =>
      !(notice && explained.has(item)) && !awaiting.some((ask) => ask.command && ask.number === number),
  );

  const left = Object.entries(omitted ?? {}).map(([list, count]) => `${count} more in ${list}`);
  const text = paragraphs(
    section(style, `Unread (read with: board watch ${agent})`, messageRows(news)),
    section(
      style,
      `Awaiting your reply (board send <agent> <subject> --re <number> --from ${agent})`,
      messageRows(agent === HUMAN ? asks : awaiting),
    ),
    section(style, "Waiting on others", messageRows(waitingOn)),
    section(style, "Your move", itemRows(items)),
    section(style, "Not merged yet", itemRows(notLanded)),
    section(style, "Your runs that wait", itemRows(runs)),
    free &&
      `${counted(free.count, "free item")} ${free.count === 1 ? "is" : "are"} ready. Take one with: ${free.command}`,
    omitted && `Not shown: ${left.join(", ")}. Add --all to see everything.`,
  );
  return text || `Nothing waits for ${agent}.`;
}

function rowsOfMessage(
  style: Style,
  { number, from, to, item, at, verdict, commit, subject, command }: InboxMessage,
): string[][] {
  const facts = [
    String(number),
    style.line(`${from} → ${to}`),
    item === null ? "" : `#${item}`,
    age(at),
    verdict ? style.state(verdict) : "",
    style.line(shortCommit(commit ?? "")),
  ];
  return [
    [...facts, style.line(subject)],
    ...(command ? [[...facts.map(() => ""), style.paint("cyan", command)]] : []),
  ];
}

function rowsOfItem(
  style: Style,
  { id, state, title, command, run, reason, priority, branch, checkout }: InboxItem,
): string[][] {
  const remarks = [priority !== "normal" && style.line(priority ?? ""), run && `run ${runLabel(style, run)}`].filter(
    Boolean,
  );
  const below = [
    reason && style.line(reason),
    style.paint("dim", style.line(workplaceOf({ branch, checkout }))),
    style.paint("cyan", style.line(command)),
  ];
  return [
    [`#${id}`, style.state(state), [style.line(title), ...remarks.map((remark) => `(${remark})`)].join("  ")],
    ...below.flatMap((line) => (line ? [["", "", line]] : [])),
  ];
}

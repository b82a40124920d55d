import { counted } from "../../core/counted";
import { listIds } from "../../core/rules/dependencies";
import { reviewedCommit } from "../../core/rules/history";
import type { Activity, Overview } from "../../core/views/overview";
import { shortCommit } from "../../git/git";
import { BOARD_STATES } from "../../store/items/item-format";
import { runLabel } from "./item";
import { paragraphs, section } from "./layout";
import type { Style } from "./style";
import { age } from "./time";

export function overviewText(style: Style, overview: Overview, whenEmpty: string): string {
  const { counts, active, waiting, unread, stale, items } = overview;
  const name = (agent: string | null): string => style.line(agent || "-");
  const activity = ({ item, agent, title }: Activity, time: string): string[] => [
    `#${item}`,
    name(agent),
    time,
    style.line(title),
  ];
  return paragraphs(
    BOARD_STATES.map((state) => `${style.state(state)} ${counts[state]}`).join("   "),
    section(
      style,
      "Active",
      active.map((entry) => activity(entry, age(entry.since))),
    ),
    section(
      style,
      "Waiting",
      waiting.map(({ item, from, on, since, about, ask }) => [
        item === null ? "" : `#${item}`,
        `${name(from)} → ${name(on)}`,
        age(since),
        style.line(ask === undefined ? about : `ask ${ask}: ${about}`),
      ]),
    ),
    section(
      style,
      "Unread",
      unread.map(({ agent, count, since }) => [agent, counted(count, "message"), `oldest ${age(since)}`]),
    ),
    section(
      style,
      "Possibly stale",
      stale.map((entry) => activity(entry, `${entry.state}, quiet for ${age(entry.since)}`)),
    ),
    section(
      style,
      "Items",
      items.map((entry) => itemRow(style, entry)),
    ) || whenEmpty,
  );
}

function itemRow(style: Style, { item, waitsFor }: Overview["items"][number]): string[] {
  const commit = reviewedCommit(item);
  const remarks = [
    waitsFor.length > 0 && `after ${listIds(waitsFor)}`,
    commit && `at ${style.line(shortCommit(commit))}`,
    item.run && `run ${runLabel(style, item.run)}`,
  ].filter(Boolean);
  return [
    `#${item.id}`,
    style.state(item.state),
    style.line(`${item.assignee ?? "-"}${item.reviewer ? ` → ${item.reviewer}` : ""}`),
    `${style.line(item.title)}  ${style.paint("dim", remarks.map((remark) => `(${remark})`).join(" "))}`,
  ];
}

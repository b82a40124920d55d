import { byTime } from "../../core/clock";
import { counted } from "../../core/counted";
import { listIds } from "../../core/rules/dependencies";
import { isClosed, reviewedCommit } from "../../core/rules/history";
import { landingInWords } from "../../core/rules/landing";
import { isFinished } from "../../core/rules/run-rules";
import { type Activity, type Overview, RECENTLY_FINISHED } from "../../core/views/overview";
import { shortCommit } from "../../git/git";
import { BOARD_STATES } from "../../store/items/item-format";
import { runLabel, stateLabel } from "./item";
import { paragraphs, section } from "./layout";
import type { Style } from "./style";
import { age } from "./time";

/** Finished work only piles up, so unless `all` is wanted it shows the newest few. */
export function overviewText(style: Style, overview: Overview, whenEmpty: string, all: boolean): string {
  const { counts, active, waiting, unread, stale, items } = overview;
  const finished = all ? [] : items.filter(({ item, landing }) => isFinished(item) && landing?.isLanded !== false);
  const hidden = new Set(
    finished.sort((a, b) => byTime({ at: b.item.updatedAt }, { at: a.item.updatedAt })).slice(RECENTLY_FINISHED),
  );
  const hiddenCount = Object.values(counts).reduce((sum, count) => sum + count) - items.length + hidden.size;

  const onFailingBase = new Set(
    items.flatMap(({ item }) => (item.run?.pause === "base-fix" || item.run?.pause === "fix-merge" ? item.id : [])),
  );

  const name = (agent: string | null): string => style.line(agent || "-");
  const activity = ({ item, agent, title }: Activity, time: string): string[] => [
    `#${item}`,
    name(agent),
    time,
    style.line(title),
  ];
  return paragraphs(
    BOARD_STATES.map((state) => `${style.state(state)} ${counts[state]}`).join("   ") +
      (counts.closed ? `   closed ${counts.closed}` : ""),
    section(
      style,
      "Active",
      active.filter(({ item }) => !onFailingBase.has(item)).map((entry) => activity(entry, age(entry.since))),
    ),
    onFailingBase.size > 0 && `The base branch fails its checks. Waiting for a fix: ${listIds([...onFailingBase])}.`,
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
      items.filter((entry) => !hidden.has(entry)).map((entry) => itemRow(style, entry)),
    ) || whenEmpty,
    hiddenCount > 0 && `Not shown: ${counted(hiddenCount, "older finished item")}. Add --all to list everything.`,
  );
}

function itemRow(style: Style, { item, waitsFor, landing }: Overview["items"][number]): string[] {
  const commit = reviewedCommit(item);
  const remarks = [
    !isFinished(item) && item.priority !== "normal" && style.line(item.priority ?? ""),
    isClosed(item) && item.closed?.duplicateOf && `duplicate of #${item.closed.duplicateOf}`,
    waitsFor.length > 0 && `after ${listIds(waitsFor)}`,
    commit && !landing?.isLanded && `at ${style.line(shortCommit(commit))}`,
    landing && item.state === "approved" && style.line(landingInWords(landing)),
    item.run && `run ${runLabel(style, item.run)}`,
  ].filter(Boolean);
  return [
    `#${item.id}`,
    stateLabel(style, item),
    style.line(`${item.assignee ?? "-"}${item.reviewer ? ` → ${item.reviewer}` : ""}`),
    `${style.line(item.title)}  ${style.paint("dim", remarks.map((remark) => `(${remark})`).join(" "))}`,
  ];
}

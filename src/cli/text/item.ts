import { listIds } from "../../core/rules/dependencies";
import { isClosed, reviewedCommit } from "../../core/rules/history";
import { type Landing, landingInWords } from "../../core/rules/landing";
import { nextBoardStates } from "../../core/rules/states";
import { shortCommit } from "../../git/git";
import type { BoardHistoryEntry, BoardItem } from "../../store/items/item-format";
import type { BoardItemRun } from "../../store/runs/item-run-format";
import type { Outcome } from "../action";
import { indented, paragraphs, section, table } from "./layout";
import type { Style } from "./style";
import { moment } from "./time";

/** The outcome of an action that changed one item. */
export function changedItem(verb: string, item: BoardItem): Outcome {
  return { result: { item }, text: (style) => `${verb} ${itemLine(style, item)}` };
}

export function itemLine(style: Style, item: BoardItem): string {
  return `#${item.id} [${stateLabel(style, item)}] ${style.line(item.title)}`;
}

export function stateLabel(style: Style, item: BoardItem): string {
  return isClosed(item) ? style.paint("dim", "closed") : style.state(item.state);
}

export function itemDetails(style: Style, item: BoardItem, brief: boolean, landing?: Landing): string {
  const commit = reviewedCommit(item);
  const facts: [string, string | undefined][] = [
    ["State", stateLabel(style, item)],
    ["Priority", style.line(item.priority ?? "")],
    ["Assignee", style.line(item.assignee ?? "-")],
    ["Reviewer", style.line(item.reviewer ?? "-")],
    ["After", listIds(item.after ?? [])],
    [item.state === "approved" ? "Approved at" : "Under review", commit && style.line(commit)],
    [
      "Work",
      landing &&
        style.line(
          [landingInWords(landing, item.state), landing.commit && `at ${shortCommit(landing.commit)}`, landing.pr]
            .filter(Boolean)
            .join(" "),
        ),
    ],
    ["Branch", style.line(item.branch ?? "")],
    ["Checkout", style.line(item.checkout ?? "")],
    ["Flow", style.line(item.flow ?? "")],
    ["Run", item.run && runLabel(style, item.run)],
    ["Next", item.run ? `board run next ${item.id}` : isClosed(item) ? "todo" : nextBoardStates(item.state).join(", ")],
  ];
  const rows = facts.flatMap(([name, value]) => (value ? [[style.paint("dim", name), value]] : []));
  return paragraphs(
    `${style.paint("bold", `#${item.id} ${style.line(item.title)}`)}\n${indented(table(rows))}`,
    !brief && item.body && indented(style.block(item.body)),
    !brief &&
      section(
        style,
        "History",
        item.history.map((entry) => historyRow(style, entry)),
      ),
  );
}

export function runLabel(style: Style, { flow, step, status }: BoardItemRun): string {
  return style.line(`${flow}: ${step} (${status})`);
}

function historyRow(
  style: Style,
  { from, to, by, at, note, commit, forced, edited, closed }: BoardHistoryEntry,
): string[] {
  let what = `${from} → ${style.state(to)}`;
  if (from === null) what = "created";
  else if (closed) what = "closed";
  else if (from === to) what = edited ? "edit" : "comment";
  const remarks = [forced && "(forced)", commit && `[${shortCommit(commit)}]`, note];
  return [style.paint("dim", moment(at)), style.line(by ?? "-"), what, style.line(remarks.filter(Boolean).join(" "))];
}

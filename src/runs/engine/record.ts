import { stamp } from "../../core/clock";
import { withEntry } from "../../core/rules/history";
import { BOARD_TRANSITIONS, HUMAN } from "../../core/rules/states";
import { writeItem } from "../../store/items/item-files";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { appendMessage, asAgentName } from "../../store/mail/inbox-files";
import type { BoardItemRun } from "../../store/runs/item-run-format";
import { appendRunEvent } from "../../store/runs/run-events";
import { isLive, writeRun } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { advance } from "./engine";
import type { Effect, Occurrence } from "./events";
import { currentStep, itemStateOf, needsWorker } from "./position";

/** Signs the mail of a run whose item has no assignee. */
const NOBODY = "board";

/** A run and its item, as read together. */
export interface Standing {
  run: Run;
  item: BoardItem;
}

/** Puts an event through the engine, and writes the run, its item, its mail and its log into one commit. */
export function record(change: Change, before: Standing, occurrence: Occurrence, by: string | null): Standing {
  const happened = stamp(change);
  const { run, effects } = advance(before.run, { ...occurrence, at: happened, by });
  if (run === before.run) return before;
  // A moment later, so that the log shows an event before the mail and the moves that it causes.
  const at = stamp(change);
  for (const effect of effects)
    perform(change, { run, item: before.item }, effect, { at: effect.kind === "log" ? happened : at, by });
  writeRun(change, run);

  const { run: formerKey, ...rest } = before.item;
  let item: BoardItem = rest;
  for (const state of pathBetween(item.state, itemStateOf(run))) {
    const commit = state === "ready-for-review" || state === "approved" ? run.commit : undefined;
    item = withEntry(item, state, { by: "run", at, note: null, commit });
  }
  if (isLive(run)) item = { ...item, run: runKeyOf(run) };
  const isSame = item.history === rest.history && JSON.stringify(item.run) === JSON.stringify(formerKey);
  return { run, item: isSame ? item : writeItem(change, { ...item, updatedAt: at }) };
}

export function runKeyOf(run: Run): BoardItemRun {
  const step = currentStep(run);
  return {
    flow: run.flow,
    step: step.id,
    status: run.status as BoardItemRun["status"],
    ...(run.superseded && { superseded: true }),
    ...(run.pause?.kind === "question" && { question: run.ask?.number }),
    ...(step.type === "review" && needsWorker(run) && { byProgram: true }),
  };
}

function perform(
  change: Change,
  { run, item }: Standing,
  effect: Effect,
  stamped: { at: string; by: string | null },
): void {
  if (effect.kind === "log") {
    const { event: kind, summary, body, commit } = effect;
    appendRunEvent(change, item.id, { ...stamped, kind, summary, body, commit });
    return;
  }
  const about = { item: item.id, at: stamped.at };
  if (effect.kind === "withdraw") {
    const { from, to, number } = effect;
    appendMessage(change, { from, to, ...about, subject: "No reply is needed any more", withdraw: [number] }, "", null);
    return;
  }
  const { subject, ask, re, commit } = effect;
  const assignee = asAgentName(item.assignee) ?? NOBODY;
  const from = effect.to === "assignee" ? HUMAN : assignee;
  const to = { human: HUMAN, reviewer: asAgentName(item.reviewer) ?? HUMAN, assignee }[effect.to];
  if (to === NOBODY && !re) return;
  const closing = ask && commit ? verdictCommand(from, to, item.id, commit) : "";
  // Quoted, since a last line that reads as a verdict would be taken for one.
  const body = effect.body.replace(/^[ \t]*VERDICT: .*\s*$(?![\s\S])/m, "> $&") + closing;
  const { number } = appendMessage(change, { from, to, ...about, subject, ask, re, commit }, body, null);
  if (ask) run.ask = { from, to, number, at: stamped.at };
}

function verdictCommand(assignee: string, reviewer: string, id: number, commit: string): string {
  const flags = `--from ${reviewer} --item ${id} --commit ${commit} --verdict <approved|changes-requested>`;
  return `\n\nThen give your verdict:\n\n    board send ${assignee} "Review of item ${id}" ${flags} --body "<findings>"`;
}

/** The legal moves from one state to another. */
function pathBetween(from: BoardState, to: BoardState): BoardState[] {
  if (from === to) return [];
  if (BOARD_TRANSITIONS[from].includes(to)) return [to];
  const via = from === "in-progress" ? "ready-for-review" : "in-progress";
  return [via, ...pathBetween(via, to)];
}

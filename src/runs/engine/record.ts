import { stamp } from "../../core/clock";
import { withEntry } from "../../core/rules/history";
import { BOARD_TRANSITIONS, HUMAN, RUN_MOVER, UNNAMED_SENDER } from "../../core/rules/states";
import { withWorkplace } from "../../core/rules/workplace";
import { writeItem } from "../../store/items/item-files";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { appendMessage, asAgentName, inboxOf } from "../../store/mail/inbox-files";
import type { BoardItemRun, BoardItemWork } from "../../store/runs/item-run-format";
import { appendRunEvent } from "../../store/runs/run-events";
import { isLive, writeRun } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { listNumbered } from "../../store/series/numbering";
import { isImplement, isReview } from "../steps/step-types";
import { firstLine } from "../wording";
import { advance } from "./engine";
import type { Effect, Occurrence } from "./events";
import { currentStep, itemStateOf, needsWorker } from "./position";

/** A run and its item, as read together. */
export interface RunAndItem {
  run: Run;
  item: BoardItem;
}

/** Puts an event through the engine, and writes the run, its item, its mail and its log into one transaction. */
export function record(change: Change, before: RunAndItem, occurrence: Occurrence, by: string | null): RunAndItem {
  const found = before.item.run || !isLive(before.run) ? before.item : rejoined(before);
  const recorded = recordOnRun(change, before.run, found, occurrence, by);
  if (!recorded) return before;
  const { run, at } = recorded;

  const { run: formerKey, work: formerWork, ...rest } = found;
  let item: BoardItem = rest;
  for (const state of pathBetween(item.state, itemStateOf(run))) {
    const commit = state === "ready-for-review" || state === "approved" ? run.commit : undefined;
    item = withEntry(item, state, { by: RUN_MOVER, at, note: null, commit });
  }
  const work = workKeyOf(run);
  // The project may have been moved since the run began.
  if (item.checkout) item = { ...item, checkout: run.worktree };
  item = { ...item, ...(isLive(run) && { run: runKeyOf(run) }), ...(work && { work }) };

  const hasSameKeys = JSON.stringify([item.run, item.work]) === JSON.stringify([formerKey, formerWork]);
  const isSame = item.history === rest.history && hasSameKeys;
  return { run, item: isSame ? item : writeItem(change, { ...item, updatedAt: at }) };
}

/** Git may have taken a tracked item back to before its run, when it had no assignee and no place of work. */
function rejoined({ run: { people, worktree, branch }, item }: RunAndItem): BoardItem {
  if (!people) return item;
  const { assignee, reviewer } = item;
  const staffed = { ...item, assignee: assignee ?? people.assignee, reviewer: reviewer ?? people.reviewer };
  return withWorkplace(staffed, worktree, branch);
}

/** The part of `record` that needs no item's file. `undefined` if the event changes nothing. */
export function recordOnRun(
  change: Change,
  before: Run,
  item: Pick<BoardItem, "id" | "assignee" | "reviewer" | "history">,
  occurrence: Occurrence,
  by: string | null,
): { run: Run; at: string } | undefined {
  const happened = stamp(change);
  const { run, effects } = advance(before, { ...occurrence, at: happened, by });
  if (run === before) return undefined;
  const readsTask =
    ["started", "task-changed"].includes(occurrence.kind) ||
    (occurrence.kind === "handed-in" && isImplement(currentStep(before)));
  if (readsTask || run.bodyEdits === undefined) run.bodyEdits = bodyEditsOf(item);
  if (item.assignee) run.people = { assignee: item.assignee, reviewer: item.reviewer };

  // A moment later, so that the log shows an event before the mail and the moves that it causes.
  const at = stamp(change);
  for (const effect of effects) perform(change, run, item, effect, { at: effect.kind === "log" ? happened : at, by });
  writeRun(change, run);
  return { run, at };
}

export function bodyEditsOf({ history }: Pick<BoardItem, "history">): number {
  return history.filter(({ edited }) => edited?.includes("body")).length;
}

export function runKeyOf(run: Run): BoardItemRun {
  const { flow, status, superseded, pause, ask } = run;
  const step = currentStep(run);
  return {
    flow,
    step: step.id,
    status: status as BoardItemRun["status"],
    ...(superseded && { superseded: true }),
    ...(pause?.kind === "question" && { question: ask?.number }),
    ...(isReview(step) && needsWorker(run) && { byProgram: true }),
    ...(pause && { pause: pause.kind, reason: firstLine(pause.reason) }),
  };
}

function workKeyOf(run: Run): BoardItemWork | undefined {
  const { base, fork, commit, landed, outputs } = run;
  const isProven = itemStateOf(run) === "approved" || run.status === "shipped" || run.status === "done";
  if (!isProven || !fork) return undefined;
  const pr = outputs[currentStep(run).id]?.pr;
  return { base, fork, commit, ...(landed && { landed }), ...(typeof pr === "string" && { pr }) };
}

function perform(
  change: Change,
  run: Run,
  item: Pick<BoardItem, "id" | "assignee" | "reviewer">,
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
    appendMessage(
      change,
      { from, to, ...about, subject: "No reply is needed any more", withdraw: [number], notice: true },
      "",
      null,
    );
    return;
  }

  const { subject, ask, re, commit, notice } = effect;
  const request = ask && commit ? true : undefined;
  const assignee = asAgentName(item.assignee) ?? UNNAMED_SENDER;
  const from = effect.to === "assignee" ? HUMAN : assignee;
  const to = { human: HUMAN, reviewer: asAgentName(item.reviewer) ?? HUMAN, assignee }[effect.to];
  if (to === UNNAMED_SENDER && !re) return;
  const closing = request && commit ? verdictCommand(from, to, item.id, commit) : "";
  // Quoted, since a last line that reads as a verdict would be taken for one.
  const body = effect.body.replace(/^[ \t]*VERDICT: .*\s*$(?![\s\S])/m, "> $&") + closing;
  const { number } = appendMessage(
    change,
    { from, to, ...about, subject, ask, re, commit, notice, request },
    body,
    null,
  );
  if (!ask) return;
  const replyAbove = listNumbered(change, inboxOf(from)).at(-1)?.number ?? 0;
  run.ask = { from, to, number, at: stamped.at, replyAbove };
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

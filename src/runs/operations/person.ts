import { type Caller, requirePerson } from "../../core/caller";
import { operation } from "../../core/operation";
import { HUMAN } from "../../core/rules/states";
import { runRefused } from "../../errors";
import { required } from "../../fields/field";
import { remark } from "../../fields/values";
import { findItem } from "../../store/items/item-files";
import type { Change } from "../../store/journal/change";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { findRun, isLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { act, catchUpPausedRuns } from "../engine/catch-up";
import { type Decision, decisionsAllowed } from "../engine/decisions";
import type { Occurrence } from "../engine/events";
import { repairsBase } from "../engine/position";
import { record, recordOnRun } from "../engine/record";
import { impliedItem, readRunAndItem } from "../engine/run-and-item";
import { TaskBranch } from "../task-branch";
import { statusMessage } from "../wording";
import { answerWithNextStep, describeNextStep, type NextStep, RUN_TARGET } from "./next";

// A person's decisions on a run.

/** Takes no words, so that a condition such as "if you rename it" cannot be dropped unheard. */
export const approveRun = operation(
  RUN_TARGET,
  (board, { id }, caller): NextStep =>
    decide(board, id, "approve", caller, (run, shown) => {
      if (run.commit === shown.commit) return { kind: "approved" };
      const advice = `See the new commit with \`board run next ${run.item}\`.`;
      throw runRefused("The code has moved since you were asked.", {}, advice);
    }),
);

export const rejectRun = operation(
  { ...RUN_TARGET, why: required(remark("reason")) },
  (board, { id, why }, caller): NextStep => decide(board, id, "reject", caller, () => ({ kind: "rejected", why })),
);

export const answerRun = operation(
  { ...RUN_TARGET, answer: required(remark("answer")) },
  (board, { id, answer }, caller): NextStep =>
    decide(board, id, "answer", caller, () => ({ kind: "answered", answer, sent: false })),
);

/** Goes on with a run that has stopped. Its next check merges the base in first, in case the cure is there. */
export const retryRun = operation(
  RUN_TARGET,
  (board, { id }, caller): NextStep =>
    decide(board, id, "retry", caller, (run) => ({
      kind: "retried",
      tip: new TaskBranch(board, run).tip() ?? run.commit,
    })),
);

/** Ends a run. Its record, its branch and its worktree stay. It asks git nothing, so it works whatever is broken there. */
export const resetRun = operation(RUN_TARGET, (board, input, caller): NextStep => {
  requirePerson(caller, "Resetting a run");
  const { id = impliedItem(board) } = input;
  const run = transact(board, (change) => endRun(change, id, HUMAN));
  // Other runs may have been waiting for this one's fix of the base.
  if (repairsBase(run)) catchUpPausedRuns(board);
  return describeNextStep(board, { run });
});

/** Blocks a run on which its agent gets nowhere, until a person retries it. One that has stopped already stays as it is. */
export function blockRun(board: Board, { id, reason, by }: { id: number; reason: string; by: string | null }): void {
  act(board, id, by, ({ run }) => (isLive(run) && !run.pause ? { kind: "set-aside", reason } : undefined));
}

/** Resets a live run as part of `change`, even if its item's file was deleted. */
export function endRun(change: Change, id: number, by: string | null): Run {
  const run = findRun(change, id) ?? readRunAndItem(change, id).run;
  if (!isLive(run)) throw runRefused("There is nothing to reset.", {}, statusMessage(run));

  const item = findItem(change, id);
  if (item) return record(change, { run, item }, { kind: "reset" }, by).run;
  const deleted = { id, assignee: null, reviewer: null, history: [] };
  return recordOnRun(change, run, deleted, { kind: "reset" }, by)?.run ?? run;
}

const DEEDS: Record<Decision, string> = {
  approve: "Approving a run",
  reject: "Rejecting a run's work",
  retry: "Retrying a run",
  answer: "Answering a run's question",
};

/** `occurrenceFor` gets the run as it is now, and as it was recorded, which is what the person was shown. */
function decide(
  board: Board,
  named: number | undefined,
  decision: Decision,
  caller: Caller,
  occurrenceFor: (run: Run, shown: Run) => Occurrence,
): NextStep {
  requirePerson(caller, DEEDS[decision]);
  const id = named ?? impliedItem(board);

  const after = act(board, id, HUMAN, ({ run }, { run: shown }) => {
    const isAllowed = (one: Run): boolean => decisionsAllowed(one).includes(decision);
    if (isAllowed(run)) return occurrenceFor(run, shown);
    // The person has merged the fix or cleared the way, so the run goes on by itself, as the retry was meant to make it.
    if (decision === "retry" && isAllowed(shown)) return undefined;
    throw runRefused(`Item ${id} has nothing to ${decision}.`, {}, statusMessage(run));
  });
  return answerWithNextStep(board, after, caller);
}

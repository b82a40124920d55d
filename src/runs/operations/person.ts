import { type Caller, requirePerson } from "../../core/caller";
import { operation } from "../../core/operation";
import { HUMAN } from "../../core/rules/states";
import { runRefused } from "../../errors";
import { required } from "../../fields/field";
import { remark } from "../../fields/values";
import { readBoard } from "../../store/journal/snapshot";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { isLive } from "../../store/runs/run-files";
import type { Pause, Run } from "../../store/runs/run-format";
import { Code } from "../code";
import { act } from "../engine/catch-up";
import type { Occurrence } from "../engine/events";
import { record } from "../engine/record";
import { impliedItem, readStanding } from "../engine/standing";
import { statusMessage } from "../wording";
import { carryOn, type NextStep, RUN_TARGET } from "./next";

// A person's decisions on a run.

export type Decision = "approve" | "reject" | "retry" | "answer";

const SETTLES: Record<Decision, Pause["kind"][]> = {
  approve: ["approval", "no-change"],
  reject: ["approval", "no-change", "fix-merge"],
  retry: ["blocked", "fix-merge"],
  answer: ["question"],
};

/** What a person can do about a run now, besides resetting it. */
export function decisionsFor({ pause }: Pick<Run, "pause">): Decision[] {
  return (Object.keys(SETTLES) as Decision[]).filter((decision) => pause && SETTLES[decision].includes(pause.kind));
}

/** Takes no words, so that a condition such as "if you rename it" cannot be dropped unheard. */
export const approveRun = operation(RUN_TARGET, (board, { id }, caller): NextStep => {
  requirePerson(caller, "`board run approve`");
  const asked = readStanding(readBoard(board), id ?? impliedItem(board)).run;
  return decide(board, asked.item, "approve", caller, (run) => {
    // Catching up may have put newer code before the person, in this very command.
    if (run.commit !== asked.commit) throw runRefused(`The code has moved since you were asked. ${statusMessage(run)}`);
    return { kind: "approved" };
  });
});

export const rejectRun = operation(
  { ...RUN_TARGET, why: required(remark("reason")) },
  (board, { id, why }, caller): NextStep => decide(board, id, "reject", caller, () => ({ kind: "rejected", why })),
);

export const answerRun = operation(
  { ...RUN_TARGET, answer: required(remark("answer")) },
  (board, { id, answer }, caller): NextStep =>
    decide(board, id, "answer", caller, () => ({ kind: "answered", answer, sent: false })),
);

/** Merges the base in first, or the gates would fail as before. */
export const retryRun = operation(
  RUN_TARGET,
  (board, { id }, caller): NextStep =>
    decide(board, id, "retry", caller, (run) => {
      const merged = new Code(board, run).mergeBase("retried");
      if (merged.kind === "merge-failed")
        throw runRefused(`${merged.reason}\nThen run \`board run retry ${run.item}\` again.`);
      return merged;
    }),
);

/** Ends a run. Its record, its branch and its worktree stay. It asks git nothing, so it works whatever is broken there. */
export const resetRun = operation(RUN_TARGET, (board, input, caller): NextStep => {
  requirePerson(caller, "`board run reset`");
  const { id = impliedItem(board) } = input;
  const after = transact(board, (change) => {
    const standing = readStanding(change, id);
    if (!isLive(standing.run)) throw runRefused(`There is nothing to reset. ${statusMessage(standing.run)}`);
    return record(change, standing, { kind: "reset" }, HUMAN);
  });
  return carryOn(board, after, caller);
});

function decide(
  board: Board,
  named: number | undefined,
  decision: Decision,
  caller: Caller,
  occurrenceFor: (run: Run) => Occurrence,
): NextStep {
  requirePerson(caller, `\`board run ${decision}\``);
  const id = named ?? impliedItem(board);
  const after = act(board, id, HUMAN, ({ run }) => {
    if (!decisionsFor(run).includes(decision))
      throw runRefused(`Item ${id} has nothing to ${decision}. ${statusMessage(run)}`);
    return occurrenceFor(run);
  });
  return carryOn(board, after, caller);
}

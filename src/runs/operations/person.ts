import * as z from "zod/mini";
import { itemId, parseInput, remark } from "../../core/input/fields";
import { HUMAN } from "../../core/rules/states";
import { runRefused } from "../../errors";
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
import { carryOn, type NextStep, type RunOptions, type RunTarget, targetSchema } from "./next";

// A person's decisions. It is for each front end to make sure that a person is there.

export type Decision = "approve" | "reject" | "retry" | "answer";

const SETTLES: Record<Decision, Pause["kind"][]> = {
  approve: ["approval", "no-change"],
  reject: ["approval", "no-change", "fix-merge"],
  retry: ["blocked", "fix-merge"],
  answer: ["question"],
};

const rejectSchema = z.object({ id: z.optional(itemId()), why: remark("reason") });
const answerSchema = z.object({ id: z.optional(itemId()), answer: remark("answer") });

/** What a person can do about a run now, besides resetting it. */
export function decisionsFor({ pause }: Pick<Run, "pause">): Decision[] {
  return (Object.keys(SETTLES) as Decision[]).filter((decision) => pause && SETTLES[decision].includes(pause.kind));
}

/** Takes no words, so that no condition can be dropped unheard. */
export function approveRun(board: Board, input: RunTarget = {}, options?: RunOptions): NextStep {
  const { id = impliedItem(board) } = parseInput(targetSchema, input);
  const asked = readStanding(readBoard(board), id).run;
  return decide(board, { id }, "approve", options, (run) => {
    // Catching up may have put newer code before the person, in this very command.
    if (run.commit !== asked.commit) throw runRefused(`The code has moved since you were asked. ${statusMessage(run)}`);
    return { kind: "approved" };
  });
}

export function rejectRun(board: Board, input: RunTarget & { why: string }, options?: RunOptions): NextStep {
  const { id, why } = parseInput(rejectSchema, input);
  return decide(board, { id }, "reject", options, () => ({ kind: "rejected", why }));
}

export function answerRun(board: Board, input: RunTarget & { answer: string }, options?: RunOptions): NextStep {
  const { id, answer } = parseInput(answerSchema, input);
  return decide(board, { id }, "answer", options, () => ({ kind: "answered", answer, sent: false }));
}

/** Merges the base in first, or the gates would fail as before. */
export function retryRun(board: Board, input: RunTarget = {}, options?: RunOptions): NextStep {
  return decide(board, parseInput(targetSchema, input), "retry", options, (run) => {
    const merged = new Code(board, run).mergeBase("retried");
    if (merged.kind === "merge-failed")
      throw runRefused(`${merged.reason}\nThen run \`board run retry ${run.item}\` again.`);
    return merged;
  });
}

/** Ends a run. Its record, its branch and its worktree stay. It asks git nothing, so it works whatever is broken there. */
export function resetRun(board: Board, input: RunTarget = {}): NextStep {
  const { id = impliedItem(board) } = parseInput(targetSchema, input);
  const after = transact(board, (change) => {
    const standing = readStanding(change, id);
    if (!isLive(standing.run)) throw runRefused(`There is nothing to reset. ${statusMessage(standing.run)}`);
    return record(change, standing, { kind: "reset" }, HUMAN);
  });
  return carryOn(board, after);
}

function decide(
  board: Board,
  { id = impliedItem(board) }: RunTarget,
  decision: Decision,
  options: RunOptions | undefined,
  occurrenceFor: (run: Run) => Occurrence,
): NextStep {
  const after = act(board, id, HUMAN, ({ run }) => {
    if (!decisionsFor(run).includes(decision))
      throw runRefused(`Item ${id} has nothing to ${decision}. ${statusMessage(run)}`);
    return occurrenceFor(run);
  });
  return carryOn(board, after, options);
}

import * as z from "zod/mini";
import type { Caller } from "../../core/caller";
import { operation, SIGNAL, timeoutField } from "../../core/operation";
import { ErrorCode, runRefused, WarlockError } from "../../errors";
import { optional } from "../../fields/field";
import { itemId } from "../../fields/values";
import { waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import { RUNS } from "../../store/runs/run-events";
import { localRunFile } from "../../store/runs/run-files";
import type { Proof, RunStatus, StepType } from "../../store/runs/run-format";
import { catchUp } from "../engine/catch-up";
import { currentStep } from "../engine/position";
import type { Standing } from "../engine/record";
import { impliedItem } from "../engine/standing";
import { type Activity, activityOf, ensureWorker } from "../gates/heartbeat";
import { instructionsFor } from "../steps/instructions";
import { kindOf } from "../steps/steps";
import { statusMessage } from "../wording";

export const DEFAULT_WAIT_MS = 540_000;
/** Every 40th poll looks in full, which is how a dead worker or a moved branch is noticed. */
const POLL_MS = 50;

/** Without an id, a command means the run of this worktree, else the only live one. */
export const RUN_TARGET = { id: optional(itemId()) };

/** What a run needs now. */
export interface NextStep {
  item: number;
  flow: string;
  status: RunStatus;
  step: { id: string; type: StepType };
  message: string;
  /** These two are null unless the step is the agent's. */
  instructions: string | null;
  output: { schema: object; example: object } | null;
  context: {
    worktree: string;
    branch: string;
    base: string;
    steps: string[];
    proofs: Proof[];
    /** The gate's current command, with the path of its log. */
    running?: Activity;
  };
}

export const nextStep = operation(
  RUN_TARGET,
  (board, { id = impliedItem(board) }, caller): NextStep => carryOn(board, unlessReset(catchUp(board, id)), caller),
);

const WAIT_FIELDS = {
  ...RUN_TARGET,
  timeoutMs: timeoutField(`how long to wait; 0 looks once (default: ${DEFAULT_WAIT_MS / 1000})`),
  signal: SIGNAL,
};

/** Blocks while a gate runs or a review is out. After an abort, it answers as the run then stands. */
export const waitForRun = operation(WAIT_FIELDS, async (board, input, caller): Promise<NextStep> => {
  const { id = impliedItem(board), timeoutMs = DEFAULT_WAIT_MS } = input;
  let failure: Error | undefined;
  let standing: Standing | undefined;
  await waitFor(board, { folder: RUNS, timeoutMs, intervalMs: POLL_MS, signal: input.signal }, () => {
    standing = unlessReset(catchUp(board, id));
    if (standing.run.status !== "running_gate") return true;
    if (failure) throw failure;
    if (caller.mayRunCommands)
      ensureWorker(board, standing.run, (error) => {
        failure = error;
      });
    return undefined;
  });
  const next = describe(board, standing ?? catchUp(board, id));
  if (next.status !== "running_gate" || input.signal?.aborted) return next;
  const { running } = next.context;
  const doing = running ? ` It has run ${running.name} since ${running.startedAt} (log: ${running.log}).` : "";
  const message = `The gate ${next.step.id} of item ${id} has not ended after ${timeoutMs / 1000} s.${doing} Run \`board run wait ${id}\` again.`;
  throw new WarlockError(ErrorCode.timedOut, message, { timedOut: true, next });
});

/** How every operation ends: the gate gets its worker, and the caller learns what comes next. */
export function carryOn(board: Board, standing: Standing, caller: Caller): NextStep {
  try {
    if (caller.mayRunCommands) ensureWorker(board, standing.run);
  } catch (error) {
    // What the operation recorded stands, so this is no failure of it.
    if (!(error instanceof WarlockError)) throw error;
    board.warnings.add(`No worker could be started: ${error.message}`);
  }
  return describe(board, standing);
}

function describe(board: Board, standing: Standing): NextStep {
  const { run } = standing;
  const step = currentStep(run);
  const kind = run.status === "agent" ? kindOf(step) : undefined;
  const { worktree, branch } = run.fix ?? run;
  const activity = activityOf(board, run);
  const running = activity && { ...activity, log: localRunFile(board, run.item, activity.log).path };
  return {
    item: run.item,
    flow: run.flow,
    status: run.status,
    step: { id: step.id, type: step.type },
    message: statusMessage(run),
    instructions: kind ? instructionsFor(standing, kind, board.project) : null,
    output: kind ? { schema: z.toJSONSchema(kind.schema()), example: kind.example } : null,
    context: {
      worktree,
      branch,
      base: run.base,
      steps: run.steps.map(({ id }) => id),
      proofs: run.proofs,
      ...(running && { running }),
    },
  };
}

function unlessReset(standing: Standing): Standing {
  if (standing.run.status === "reset") throw runRefused(statusMessage(standing.run));
  return standing;
}

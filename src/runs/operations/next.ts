import * as z from "zod/mini";
import type { Caller } from "../../core/caller";
import { operation, SIGNAL, timeoutField } from "../../core/operation";
import { isClosed } from "../../core/rules/history";
import { ErrorCode, runRefused, WarlockError } from "../../errors";
import { optional } from "../../fields/field";
import { itemId } from "../../fields/values";
import { currentWorkTurn } from "../../process/work-turn";
import type { BoardItem } from "../../store/items/item-format";
import { waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import { RUNS } from "../../store/runs/run-events";
import { isLive, localRunFile } from "../../store/runs/run-files";
import type { Failure, Proof, Run, RunStatus, StepType } from "../../store/runs/run-format";
import { catchUp } from "../engine/catch-up";
import { currentStep, needsWorker } from "../engine/position";
import type { RunAndItem } from "../engine/record";
import { impliedItem } from "../engine/run-and-item";
import { type Activity, activityOf, ensureWorker } from "../gates/heartbeat";
import { handInOf } from "../steps/hand-ins";
import { instructionsFor } from "../steps/instructions";
import { lostWorktreeOf } from "../task-branch";
import { leaveToPerson, statusMessage } from "../wording";

const DEFAULT_WAIT_MS = 540_000;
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
    /** The command whose failure sent the run back or stopped it, with the paths of its logs. */
    failure?: Failure;
    /** What the reviewer said when it approved this commit. */
    remarks?: string;
  };
}

export const nextStep = operation(
  RUN_TARGET,
  (board, { id = impliedItem(board) }, caller): NextStep =>
    answerWithNextStep(board, unlessReset(catchUp(board, id)), caller),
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
  let current: RunAndItem | undefined;
  await waitFor(board, { folder: RUNS, timeoutMs, intervalMs: POLL_MS, signal: input.signal }, () => {
    current = unlessReset(catchUp(board, id));
    if (current.run.status !== "running_gate" || isLeftToLoop(current.run)) return true;
    if (failure) throw failure;
    if (caller.mayRunCommands)
      ensureWorker(board, current.run, (error) => {
        failure = error;
      });
    return undefined;
  });
  const next = describeNextStep(board, current ?? catchUp(board, id));
  if (next.status !== "running_gate" || input.signal?.aborted || (current && isLeftToLoop(current.run))) return next;
  const { running } = next.context;
  const doing = running ? ` It has run ${running.name} since ${running.startedAt} (log: ${running.log}).` : "";
  const message = `The gate ${next.step.id} of item ${id} has not ended after ${timeoutMs / 1000} s.${doing}`;
  const advice = (current && leaveToPerson(current.run)) ?? `Run \`board run wait ${id}\` again.`;
  throw new WarlockError(ErrorCode.timedOut, message, { timedOut: true, next }, advice);
});

/** How every operation ends: starts a worker if a gate needs one, and tells the caller what comes next. */
export function answerWithNextStep(board: Board, current: RunAndItem, caller: Caller): NextStep {
  try {
    if (caller.mayRunCommands && !isLeftToLoop(current.run)) ensureWorker(board, current.run);
  } catch (error) {
    // The operation's change is recorded already, so this is a warning and no refusal.
    if (!(error instanceof WarlockError)) throw error;
    board.warnings.add(`No worker could be started: ${error.message}`);
  }
  return describeNextStep(board, current);
}

export function describeNextStep(board: Board, { run, item }: { run: Run; item?: BoardItem }): NextStep {
  const step = currentStep(run);
  const kind = run.status === "agent" ? handInOf(step) : undefined;
  const { worktree, branch } = run.fix ?? run;
  const lost = isLive(run) ? lostWorktreeOf(run) : undefined;
  if (lost) board.warnings.add(lost.fact, lost.remedy);
  const activity = activityOf(board, run);
  const pathOf = (log: string): string => localRunFile(board, run.item, log).path;
  const running = activity && { ...activity, log: pathOf(activity.log) };
  const { failure } = run;
  const remarks = !run.back && run.judged?.commit === run.commit && run.judged.remarks;

  return {
    item: run.item,
    flow: run.flow,
    status: run.status,
    step: { id: step.id, type: step.type },
    message: statusMessage(run, isLeftToLoop(run)),
    instructions: kind && item ? instructionsFor(board, { run, item }, kind) : null,
    output: kind ? { schema: z.toJSONSchema(kind.schema()), example: kind.example } : null,
    context: {
      worktree,
      branch,
      base: run.base,
      steps: run.steps.map(({ id }) => id),
      proofs: run.proofs,
      ...(running && { running }),
      ...(remarks && { remarks }),
      ...(failure && {
        failure: { ...failure, log: pathOf(failure.log), baseLog: failure.baseLog && pathOf(failure.baseLog) },
      }),
    },
  };
}

/** Under `board work` an agent never waits for a reviewer, who may be waiting for it, nor for a gate that the loop runs. */
function isLeftToLoop(run: Run): boolean {
  const turn = currentWorkTurn();
  return turn !== undefined && (turn.gates === "loop" || !needsWorker(run));
}

function unlessReset(current: RunAndItem): RunAndItem {
  const { run, item } = current;
  if (run.status !== "reset") return current;
  if (isClosed(item))
    throw runRefused(`Item ${item.id} was closed, so stop work on it.`, {}, `\`board log ${item.id}\` says why.`);
  throw runRefused(`Item ${item.id} has no live run.`, {}, statusMessage(run));
}

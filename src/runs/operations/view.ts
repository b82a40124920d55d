import { isBoardVerdict } from "../../core/rules/states";
import { parseValue } from "../../fields/field";
import { itemId } from "../../fields/values";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { tailOf } from "../../store/local/log-tail";
import type { Board } from "../../store/locate/board";
import { findRun, isLive, localRunFile, readItemOf, readLive } from "../../store/runs/run-files";
import type { Run, Step } from "../../store/runs/run-format";
import { type Decision, decisionsAllowed } from "../engine/decisions";
import { currentStep, needsWorker, unprovenGates } from "../engine/position";
import { type Activity, activityOf, isWorkerAlive } from "../gates/heartbeat";
import { outputOf } from "../gates/logs";
import { isReview } from "../steps/step-types";
import { statusMessage } from "../wording";

// Reading runs as they are recorded: no git, no write, no process.

export interface RunView extends Run {
  live: boolean;
  step: Step;
  assignee: string | null;
  reviewer: string | null;
  /** Where the run stands, and what to type next. */
  message: string;
  /** Every gate of the finished code has its proof. */
  proven: boolean;
  /** `missing` when a gate has no worker; `board run wait` starts one. */
  worker: "alive" | "missing" | "unneeded";
  /** The command that the gate runs now. */
  activity?: Activity | undefined;
  /** What a person can do about it now, besides resetting it. */
  decisions: Decision[];
}

/** An item's latest run, live or ended. */
export function readRun(board: Board, id: number): RunView | undefined {
  const snapshot = readBoard(board);
  const run = findRun(snapshot, parseValue(itemId(), id));
  return run && viewOf(snapshot, run);
}

export function readLiveRuns(board: Board): RunView[] {
  const snapshot = readBoard(board);
  return readLive(snapshot).map((run) => viewOf(snapshot, run));
}

/** The end of the log of the command that the gate runs now, or else what the latest failed command printed. */
export function readGateLog(board: Board, { item, activity, failure }: RunView, lines?: number): string {
  if (activity) return tailOf(localRunFile(board, item, activity.log), lines);
  return failure ? outputOf(board, item, failure.log) : "";
}

function viewOf(snapshot: Snapshot, recorded: Run): RunView {
  const item = snapshot.tolerating(() => readItemOf(snapshot, recorded));
  const { assignee = null, reviewer = null, state } = item ?? {};
  // A mailed answer or a verdict is on the item before the run has taken it up.
  const isAnswered = recorded.pause?.kind === "question" && item?.run?.status === "agent";
  const run: Run = isAnswered ? { ...recorded, status: "agent", pause: undefined, ask: undefined } : recorded;
  const isJudged = run.status === "running_gate" && isReview(currentStep(run)) && isBoardVerdict(state);
  const worker = needsWorker(run) ? (isWorkerAlive(snapshot.board, run) ? "alive" : "missing") : "unneeded";
  return {
    ...run,
    live: isLive(run),
    step: currentStep(run),
    assignee,
    reviewer,
    message: isJudged ? `The verdict is in: ${state}. Run \`board run next ${run.item}\`.` : statusMessage(run),
    proven: run.proofs.length > 0 && unprovenGates(run).length === 0,
    worker,
    activity: worker === "alive" ? activityOf(snapshot.board, run) : undefined,
    decisions: decisionsAllowed(run),
  };
}

import { type Decision, decisionsFor, type RunView, readGateLog, readRun } from "../../runs";
import type { Board } from "../../store/board";
import { Refusal } from "../guards";

const LOG_LINES = 200;

export interface RunSummary
  extends Pick<
    RunView,
    | "item"
    | "flow"
    | "status"
    | "live"
    | "branch"
    | "commit"
    | "steps"
    | "index"
    | "proofs"
    | "outputs"
    | "pause"
    | "worker"
  > {
  /** The step at hand, which is none of `steps` during a fix. */
  step: string;
  decisions: Decision[];
  /** The command that the gate runs now, with the end of its log. */
  gate: { name: string; command: string; log: string } | undefined;
}

export function runView(board: Board, id: number): RunSummary {
  const run = readRun(board, id);
  if (!run) throw new Refusal(404, `Item ${id} has no run.`);
  const { item, flow, status, live, branch, commit, steps, index, proofs, outputs, pause, worker, activity } = run;
  return {
    ...{ item, flow, status, live, branch, commit, steps, index, proofs, outputs, pause, worker },
    step: run.step.id,
    decisions: decisionsFor(run),
    gate: activity && { name: activity.name, command: activity.command, log: readGateLog(board, run, LOG_LINES) },
  };
}

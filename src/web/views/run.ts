import { worded } from "../../advice";
import { requirePerson } from "../../core/caller";
import { marksOfRun, type Seen } from "../../core/rules/seen";
import type { WarlockError } from "../../errors";
import { type Decision, decisionsFor } from "../../runs/operations/person";
import { type RunView, readGateLog, readRun } from "../../runs/operations/view";
import type { Board } from "../../store/locate/board";
import type { RunStatus } from "../../store/runs/run-format";
import { Refusal } from "../guards";
import { forPage, pageCaller } from "../person";

const LOG_LINES = 200;

/** A run's status. At a gate, it says whether a command runs, has yet to be started, or a reviewer is asked. */
export type RunPhase = Exclude<RunStatus, "running_gate"> | "running" | "unstarted" | "in-review";

export interface RunSummary extends Omit<RunView, "settings"> {
  phase: RunPhase;
  decisions: Decision[];
  /** Why this server takes none of them. */
  objection: string | undefined;
  /** The end of the log of the command that runs now, or else of the one that failed. */
  log: string;
  seen: Seen;
}

export function runView(board: Board, id: number): RunSummary {
  const run = readRun(board, id);
  if (!run) throw new Refusal(404, `Item ${id} has no run.`);

  const { settings: _, ...shown } = run;
  return {
    ...shown,
    phase: phaseOf(run),
    decisions: decisionsFor(run),
    objection: objectionToDecisions(),
    log: readGateLog(board, run, LOG_LINES),
    seen: marksOfRun(run),
  };
}

export function phaseOf({ status, worker }: RunView): RunPhase {
  if (status !== "running_gate") return status;
  return ({ alive: "running", missing: "unstarted", unneeded: "in-review" } as const)[worker];
}

/** Asks the rule itself, so that the page can give its reason in place of buttons that would be refused. */
function objectionToDecisions(): string | undefined {
  try {
    requirePerson(pageCaller(), "Deciding on a run");
    return undefined;
  } catch (error) {
    return worded(error as WarlockError, forPage);
  }
}

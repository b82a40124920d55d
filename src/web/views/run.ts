import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { worded } from "../../advice";
import { requirePerson } from "../../core/caller";
import { marksOfRun, type Seen } from "../../core/rules/seen";
import type { WarlockError } from "../../errors";
import { type RunView, readGateLog, readRun } from "../../runs/operations/view";
import type { Board } from "../../store/locate/board";
import { localRunFile } from "../../store/runs/run-files";
import type { RunStatus } from "../../store/runs/run-format";
import { Refusal } from "../guards";
import { forPage, pageCaller } from "../person";

const LOG_LINES = 200;

/**
 * A run's status. At a gate, it says whether a command runs, has yet to be started, or a reviewer is asked.
 * `base-fix` waits for another run, and so not for the person.
 */
export type RunPhase = Exclude<RunStatus, "running_gate"> | "running" | "unstarted" | "in-review" | "base-fix";

export interface RunSummary extends Omit<RunView, "settings"> {
  phase: RunPhase;
  /** Why this server takes no decision. */
  objection: string | undefined;
  /** The end of the log of the command that runs now, or else the failures in the log of the one that failed. */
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
    objection: objectionToDecisions(),
    log: readGateLog(board, run, LOG_LINES),
    seen: marksOfRun(run),
  };
}

/** All that the failed command printed, of which `runView` has only the telling part. */
export function failureLogView(board: Board, id: number): { log: string } {
  const name = readRun(board, id)?.failure?.log;
  const log = name === undefined ? undefined : localRunFile(board, id, path.basename(name)).read();
  if (log === undefined) throw new Refusal(404, "This log is gone, or was written on another machine.");
  return { log: stripVTControlCharacters(log) };
}

export function phaseOf({ status, worker, pause }: RunView): RunPhase {
  if (pause?.kind === "base-fix") return pause.kind;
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

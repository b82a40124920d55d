import { type Decision, decisionsFor } from "../../runs/operations/person";
import { type RunView, readGateLog, readRun } from "../../runs/operations/view";
import type { Board } from "../../store/locate/board";
import { objectionToDecisions, Refusal } from "../guards";

const LOG_LINES = 200;

export interface RunSummary extends Omit<RunView, "settings"> {
  decisions: Decision[];
  /** Why this server takes none of them. */
  objection: string | undefined;
  /** The end of the log of the command that the gate runs now. */
  log: string;
}

export function runView(board: Board, id: number): RunSummary {
  const run = readRun(board, id);
  if (!run) throw new Refusal(404, `Item ${id} has no run.`);
  const { settings: _, ...shown } = run;
  const log = readGateLog(board, run, LOG_LINES);
  return { ...shown, decisions: decisionsFor(run), objection: objectionToDecisions(), log };
}

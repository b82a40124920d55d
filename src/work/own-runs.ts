import { messageOf } from "../errors";
import { catchUp } from "../runs/engine/catch-up";
import { ensureWorker } from "../runs/gates/heartbeat";
import { type RunView, readLiveRuns, readRun } from "../runs/operations/view";
import { waitFor } from "../store/journal/wait";
import type { Board } from "../store/locate/board";
import { RUNS } from "../store/runs/run-events";

// What the loop does for an agent's runs, without starting the agent.

/**
 * The agent's live runs, once they have taken up verdicts and merges. With `startsGates`, each gate that is due gets
 * its worker. A run that cannot be read or moved is only a warning, so that it holds up no other.
 */
export function advanceRuns(board: Board, agent: string, startsGates: boolean): RunView[] {
  const warn = (error: unknown): void => board.warnings.add(messageOf(error));
  return readLiveRuns(board)
    .filter(({ assignee }) => assignee === agent)
    .flatMap((recorded) => {
      try {
        const { run } = catchUp(board, recorded.item);
        if (startsGates) ensureWorker(board, run, warn);
        return run.revision === recorded.revision ? recorded : (readRun(board, run.item) ?? []);
      } catch (error) {
        warn(error);
        return recorded;
      }
    });
}

/** Keeps the gates going while the agent's command is busy with other work. Resolves once `signal` aborts. */
export async function keepGatesGoing(board: Board, agent: string, signal: AbortSignal): Promise<void> {
  const wait = { folder: RUNS, timeoutMs: Number.MAX_SAFE_INTEGER, signal };
  // The loop meets the same error when the command has ended, and deals with it then.
  await waitFor(board, wait, () => void advanceRuns(board, agent, true)).catch(() => {});
}

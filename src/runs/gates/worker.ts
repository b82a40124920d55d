import { messageOf } from "../../errors";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { keepFresh } from "../../store/local/keep-fresh";
import type { Board } from "../../store/locate/board";
import { catchUp, catchUpPausedRuns } from "../engine/catch-up";
import type { GateOutcome } from "../engine/events";
import { currentStep, needsWorker, repairsBase } from "../engine/position";
import { record } from "../engine/record";
import { readRunAndItem, recordIfUnchanged } from "../engine/run-and-item";
import { runLanding } from "../landing/land";
import type { StepTypeDoneBy } from "../steps/step-types";
import { Attempt } from "./attempt";
import { runCheck } from "./check";
import { BEAT_MS, heartbeatOf, isWorkerAlive } from "./heartbeat";
import { pruneLocalFiles } from "./logs";
import { runReview } from "./review";

const GATES: Record<
  StepTypeDoneBy<"board" | "reviewer">,
  (attempt: Attempt, item: BoardItem) => Promise<GateOutcome>
> = {
  check: runCheck,
  review: runReview,
  land: runLanding,
};

/**
 * The whole life of a worker: it runs gates until none is left or another worker has the run.
 * The process must end when this resolves, which also ends a command that it has abandoned.
 */
export async function runGates(board: Board, id: number): Promise<void> {
  for (;;) {
    const seen = catchUp(board, id);
    pruneLocalFiles(board, seen.run);
    if (!needsWorker(seen.run) || isWorkerAlive(board, seen.run)) return;

    const claimed = recordIfUnchanged(board, seen, [[{ kind: "claimed" }]]);
    if (!claimed?.run.claimedAt) continue;

    const attempt = new Attempt(board, claimed.run);
    const outcome = await whileCurrent(attempt, () => judge(attempt, claimed.item));
    if (!outcome) return attempt.removeCheckouts();

    // A verdict or an edit that came during the gate goes first, unless the work has landed, which nothing takes back.
    const hasLanded = outcome.result === "passed" && outcome.facts?.landed !== undefined;
    if (!hasLanded) catchUp(board, id);
    const ended = { kind: "gate-ended", attempt: claimed.run.attempt, outcome } as const;
    transact(board, (change) => record(change, readRunAndItem(change, id), ended, null));
    // This may have been the work that repairs a failing base, or the run that others wait for.
    if (hasLanded || repairsBase(claimed.run)) catchUpPausedRuns(board);
  }
}

async function judge(attempt: Attempt, item: BoardItem): Promise<GateOutcome> {
  try {
    return await GATES[currentStep(attempt.run).type as keyof typeof GATES](attempt, item);
  } catch (error) {
    return { result: "stuck", reason: `The gate could not run: ${messageOf(error)}` };
  }
}

/** Renews the heartbeat file during `task`, and abandons the task once its attempt no longer counts. */
async function whileCurrent<T>(attempt: Attempt, task: () => Promise<T>): Promise<T | undefined> {
  attempt.announce();
  const stopBeating = keepFresh(heartbeatOf(attempt.board, attempt.run), BEAT_MS);
  let timer: NodeJS.Timeout | undefined;
  const superseded = new Promise<undefined>((resolve) => {
    timer = setInterval(() => attempt.isCurrent() || resolve(undefined), BEAT_MS);
  });
  try {
    return await Promise.race([task(), superseded]);
  } finally {
    clearInterval(timer);
    stopBeating();
  }
}

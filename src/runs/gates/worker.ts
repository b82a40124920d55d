import { messageOf } from "../../errors";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { keepFresh } from "../../store/local/keep-fresh";
import type { Board } from "../../store/locate/board";
import { catchUp } from "../engine/catch-up";
import type { GateOutcome } from "../engine/events";
import { currentStep, needsWorker } from "../engine/position";
import { record } from "../engine/record";
import { readStanding, recordIfUnchanged } from "../engine/standing";
import { Attempt } from "./attempt";
import { runCheck } from "./check";
import { BEAT_MS, heartbeatOf, isWorkerAlive } from "./heartbeat";
import { runReview } from "./review";

/**
 * The whole life of a worker: it runs gates until none is left or another worker has the run.
 * The process must end when this resolves, which also ends a command that it has abandoned.
 */
export async function work(board: Board, id: number): Promise<void> {
  for (let seen = catchUp(board, id); needsWorker(seen.run) && !isWorkerAlive(board, seen.run); ) {
    const claimed = recordIfUnchanged(board, seen, { kind: "claimed" });
    if (claimed?.run.claimedAt) {
      const attempt = new Attempt(board, claimed.run);
      const outcome = await whileCurrent(attempt, () => judge(attempt, claimed.item));
      if (!outcome) return;
      // The reviewer may have asked for changes while review.command ran.
      if (currentStep(claimed.run).type === "review") catchUp(board, id);
      const ended = { kind: "gate-ended", attempt: claimed.run.attempt, outcome } as const;
      seen = transact(board, (change) => record(change, readStanding(change, id), ended, null));
      heartbeatOf(board, claimed.run).remove();
    } else seen = catchUp(board, id);
  }
}

async function judge(attempt: Attempt, item: BoardItem): Promise<GateOutcome> {
  try {
    const before = attempt.disturbance();
    // With a dirty tree the result is void too, but the time that the gate takes lets the agent clean up.
    if (before && !before.dirty) return before;
    const outcome = await (currentStep(attempt.run).type === "check" ? runCheck(attempt) : runReview(attempt, item));
    return attempt.disturbance() ?? before ?? outcome;
  } catch (error) {
    return { result: "stuck", reason: `The gate could not run: ${messageOf(error)}` };
  }
}

/** Keeps the heart beating during `task`, and gives up on it once the attempt no longer counts. */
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

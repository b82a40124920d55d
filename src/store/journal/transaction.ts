import { ErrorCode, errnoOf, messageOf, WarlockError } from "../../errors";
import { inaccessible } from "../disk/failures";
import { sleep } from "../disk/sleep";
import type { Board } from "../locate/board";
import { JOURNAL } from "../locate/layout";
import { Change } from "./change";
import { slotExists } from "./journal";
import { publish } from "./publish";
import type { Snapshot } from "./snapshot";
import { checkTargets } from "./targets";
import { Turn } from "./turns";

const LOSSES_BEFORE_CLAIMING_A_TURN = 3;
const GIVE_UP_AFTER_MS = 30_000;
/** A writer that was only paused for long still gets its tries. */
const FEWEST_ROUNDS = 20;

export interface GuardedBoard extends Board {
  /** Wraps the `decide` of each transaction, so that a caller can add a check or a write of its own to any operation. */
  guard?: (<T>(change: Change, decide: (change: Change) => T) => T) | undefined;
}

/**
 * The one way the board changes. `decide` reads, applies the rules and writes, or throws to refuse.
 * It runs again whenever another writer lands a change first, so it must have no effect outside `change`.
 * All of its writes land or none do, and they are on disk when this returns.
 */
export function transact<T>(board: GuardedBoard, decide: (change: Change) => T): T {
  const turn = new Turn(board);
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  let attemptMs = 0;
  try {
    for (let round = 0; round < FEWEST_ROUNDS || Date.now() < deadline; round++) {
      if (round >= LOSSES_BEFORE_CLAIMING_A_TURN) turn.claim(attemptMs);
      const ahead = turn.writersAhead();
      if (ahead === 0) {
        const started = Date.now();
        const outcome = attempt(board, decide);
        if (outcome) return outcome.result;
        // The longest, since an attempt that is lost early says little about a whole one.
        attemptMs = Math.max(attemptMs, Date.now() - started);
      }
      sleep(Math.min(ahead, 20) + Math.random() * 2);
    }
  } catch (error) {
    throw inaccessible(board.directory, error, false);
  } finally {
    turn.release();
  }
  throw new WarlockError(
    ErrorCode.inaccessible,
    `Other writers kept the board busy for ${GIVE_UP_AFTER_MS / 1000} s. Nothing was changed. Try again.`,
    { landed: false },
  );
}

/** Why `file` could not be written now, if there is a reason. Changes nothing. */
export function obstacleToWriting({ board, obstacle }: Snapshot, file: string): string | undefined {
  try {
    if (obstacle) throw obstacle;
    checkTargets(board, [file, `${JOURNAL}/next`]);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function attempt<T>(board: GuardedBoard, decide: (change: Change) => T): { result: T } | undefined {
  const change = new Change(board);
  const isOutdated = (): boolean => slotExists(board, change.slot + 1);
  let result: T;
  try {
    if (change.obstacle) throw change.obstacle;
    result = board.guard ? board.guard(change, decide) : decide(change);
  } catch (error) {
    // A refusal may rest on files that a newer transaction was replacing.
    if ((error instanceof WarlockError || errnoOf(error)) && isOutdated()) return undefined;
    keepWarnings(change);
    throw error;
  }
  const hasEffect = change.writes.size > 0 || change.reservations.length > 0;
  if (isOutdated() || (hasEffect && !publish(change))) return undefined;
  change.afterLanding?.();
  keepWarnings(change);
  return { result };
}

function keepWarnings({ board, warnings }: Change): void {
  for (const { fact, advice } of warnings.notices) board.warnings.add(fact, advice);
}

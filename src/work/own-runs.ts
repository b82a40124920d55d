import path from "node:path";
import { isClosed } from "../core/rules/history";
import { messageOf } from "../errors";
import { catchUp, restoreItemsOfRuns } from "../runs/engine/catch-up";
import { ensureWorker } from "../runs/gates/heartbeat";
import { cleanRuns } from "../runs/operations/clean";
import { type RunView, readLiveRuns, readRun } from "../runs/operations/view";
import { findItem } from "../store/items/item-files";
import { readBoard } from "../store/journal/snapshot";
import { waitFor } from "../store/journal/wait";
import { occupiedFolders } from "../store/local/lease";
import type { Board } from "../store/locate/board";
import { RUNS } from "../store/runs/run-events";
import { findRun, isLive } from "../store/runs/run-files";

// What the loop does for an agent's runs, without starting the agent.

/**
 * The agent's live runs, once they have taken up verdicts and merges. With `startsGates`, each gate that is due gets
 * its worker. A run that cannot be read or moved is only a warning, so that it holds up no other.
 */
export function advanceRuns(board: Board, agent: string, startsGates: boolean): RunView[] {
  const warn = (error: unknown): void => board.warnings.add(messageOf(error));
  if (board.tracked) restoreItemsOfRuns(board);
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

/** Keeps the gates going while the loop is `busy` with a turn or a set-up, which may take an hour. */
export function keepGatesGoing<T>(board: Board, agent: string, busy: Promise<T>): Promise<T> {
  const ended = new AbortController();
  const wait = { folder: RUNS, timeoutMs: Number.MAX_SAFE_INTEGER, signal: ended.signal };
  // The loop meets the same error at its next look, and deals with it then.
  waitFor(board, wait, () => void advanceRuns(board, agent, true)).catch(() => {});
  return busy.finally(() => ended.abort());
}

/** Removes the worktrees of an agent's landed work: at the start, and whenever one of its runs has ended. */
export class Cleaner {
  /** A run has ended, and its worktree has not been looked at yet. */
  isDue: boolean;
  private readonly board: Board;
  private readonly agent: string;
  private live: number[] = [];
  private readonly named = new Set<string>();

  constructor(board: Board, agent: string) {
    this.board = board;
    this.agent = agent;
    this.isDue = board.checkout !== undefined;
  }

  /** Call this between turns, with the agent's runs. It gives a line for each worktree that is removed, or first kept. */
  clean(runs: RunView[]): { item: number; message: string }[] {
    const live = runs.filter((run) => run.live).map(({ item }) => item);
    this.isDue ||= live.length < runs.length || this.live.some((id) => !live.includes(id));
    this.live = live;
    if (!this.isDue || this.isReviewerStillInside()) return [];

    this.isDue = false;
    const { removed, kept } = cleanRuns(this.board, { assignee: this.agent });
    const newlyKept = kept.filter(({ branch }) => !this.named.has(branch));
    for (const { branch } of kept) this.named.add(branch);
    return [
      ...removed.map(({ item, branch }) => ({
        item,
        message: `item ${item} ${this.fateOf(item)}; removed ${branch} and its worktree`,
      })),
      ...newlyKept.map(({ item, branch, reason }) => ({ item, message: `kept ${branch} and its worktree: ${reason}` })),
    ];
  }

  private fateOf(id: number): string {
    const snapshot = readBoard(this.board);
    if (findRun(snapshot, id)?.status !== "reset") return "has landed";
    const item = findItem(snapshot, id);
    return item && isClosed(item) ? "was closed" : "was reset";
  }

  /** Work can land within seconds of its verdict, while the reviewer's command is still finishing in its worktree. */
  private isReviewerStillInside(): boolean {
    const snapshot = readBoard(this.board);
    return occupiedFolders(this.board).some((folder) => {
      const id = Number.parseInt(path.basename(folder), 10);
      const run = id > 0 ? findRun(snapshot, id) : undefined;
      return run?.worktree === folder && !isLive(run);
    });
  }
}

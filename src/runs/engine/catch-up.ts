import { hasLiveRun } from "../../core/rules/run-rules";
import { inaccessible } from "../../store/disk/failures";
import { findItem } from "../../store/items/item-files";
import { Change } from "../../store/journal/change";
import { readBoard } from "../../store/journal/snapshot";
import type { GuardedBoard } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { isLive, readLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { TaskBranch } from "../task-branch";
import type { News, Occurrence } from "./events";
import { nextNews } from "./news";
import { repairsBase } from "./position";
import { type RunAndItem, record } from "./record";
import { readRunAndItem, recordIfUnchanged } from "./run-and-item";

// Verdicts, answers, edits, commits and merges happen outside a run. It takes them up at its next command.

interface Preview {
  /** The run as it is recorded. */
  recorded: RunAndItem;
  news: News[];
  /** The run as it will be once the news is recorded. */
  current: RunAndItem;
}

/** The run, once it has taken up all that happened outside it. */
export function catchUp(board: Board, id: number): RunAndItem {
  for (;;) {
    const { recorded, news } = previewRun(board, id);
    if (news.length === 0) return recorded;
    // `board.guard` refuses an action if what its caller saw has changed. A verdict or a merge has happened already,
    // so it is recorded without that check.
    const after = recordAndWake({ ...board, guard: undefined }, recorded, news);
    if (after) return after;
  }
}

/**
 * Lets `decide` look at the caught-up run and name an event, then records the news and that event together. So if
 * `decide` refuses, nothing has changed. If the run changed meanwhile, it starts again.
 */
export function act(
  board: Board,
  id: number,
  by: string | null,
  decide: (current: RunAndItem, recorded: RunAndItem) => Occurrence | undefined,
): RunAndItem {
  for (;;) {
    const { recorded, news, current } = previewRun(board, id);
    const occurrence = decide(current, recorded);
    const after = recordAndWake(board, recorded, occurrence ? [...news, [occurrence, by]] : news);
    if (after) return after;
  }
}

/** Records the events. If that ends this run's repair of the base, the runs that waited for it go on too. */
function recordAndWake(board: GuardedBoard, before: RunAndItem, events: News[]): RunAndItem | undefined {
  const after = recordIfUnchanged(board, before, events);
  if (after && repairsBase(before.run) && !repairsBase(after.run)) catchUpPausedRuns(board);
  return after;
}

/** Catches up the runs that wait for a merge or a checkout, which changes no file of the board. True if one goes on. */
export function catchUpPausedRuns(board: Board): boolean {
  const snapshot = readBoard(board);
  const paused = readLive(snapshot).filter(
    ({ pause }) => pause && ["fix-merge", "base-fix", "checkout"].includes(pause.kind),
  );
  const goesOn = (run: Run): boolean | undefined =>
    snapshot.tolerating(() => catchUp(board, run.item).run.revision !== run.revision);
  return paused.filter(goesOn).length > 0;
}

/** What catching up would do. It records nothing. */
export function previewRun(board: Board, id: number): Preview {
  const snapshot = readBoard(board);
  const recorded = readRunAndItem(snapshot, id);
  new TaskBranch(board, recorded.run).reconnect();

  const news: News[] = [];
  let current = recorded;
  // This change is never published. It only gives the engine somewhere to write.
  let draft: Change | undefined;
  while (isLive(current.run)) {
    const next = nextNews(snapshot, current);
    if (!next) break;
    news.push(next);
    try {
      draft ??= new Change(board);
      current = record(draft, current, next[0], next[1] ?? null);
    } catch (error) {
      throw inaccessible(board.directory, error, false);
    }
  }
  return { recorded, news, current };
}

/** Puts back the items that have lost track of their live runs, as after `git reset --hard` on a tracked board. */
export function restoreItemsOfRuns(board: Board): void {
  const snapshot = readBoard(board);
  for (const run of readLive(snapshot)) {
    const item = snapshot.tolerating(() => findItem(snapshot, run.item));
    if (item && !hasLiveRun(item)) snapshot.tolerating(() => catchUp(board, run.item));
  }
}

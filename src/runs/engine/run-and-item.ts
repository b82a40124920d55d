import { byTime } from "../../core/clock";
import { runRefused } from "../../errors";
import { readItem } from "../../store/items/item-files";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { type GuardedBoard, transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { findRun, readAllRuns, readItemOf, readLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import type { News } from "./events";
import { type RunAndItem, record } from "./record";

export function readRunAndItem(snapshot: Snapshot, id: number): RunAndItem {
  const run = findRun(snapshot, id);
  if (run) return { run, item: readItemOf(snapshot, run) };
  // Throws "There is no item", which helps more than "has no run".
  readItem(snapshot, id);
  throw runRefused(`Item ${id} has no run.`, {}, `Start one with \`board run start ${id} --worktree\`.`);
}

/** Records events, unless the run or its item has changed since `seen` was read. */
export function recordIfUnchanged(board: GuardedBoard, seen: RunAndItem, events: News[]): RunAndItem | undefined {
  return transact(board, (change) => {
    const now = readRunAndItem(change, seen.item.id);
    // The item is compared too, since a verdict or an edit changes the item and leaves the run's revision alone.
    if (now.run.revision !== seen.run.revision || JSON.stringify(now.item) !== JSON.stringify(seen.item))
      return undefined;
    return events.reduce((current, [occurrence, by]) => record(change, current, occurrence, by ?? null), now);
  });
}

/** The item that a command without an id means: that of this worktree's run, else of the only live run. */
export function impliedItem(board: Board): number {
  const snapshot = readBoard(board);
  const { top, main } = board.checkout ?? {};
  const isHere = ({ worktree, fix }: Run): boolean => worktree === top || (fix !== undefined && fix.worktree === top);
  const newest = (runs: Run[]): Run | undefined =>
    runs.sort((a, b) => byTime({ at: a.updatedAt }, { at: b.updatedAt })).at(-1);
  const live = readLive(snapshot);

  // An ended run still counts in its own worktree: its agent's next command must not act on another agent's run.
  const here = live.find(isHere) ?? (top === main ? undefined : newest(readAllRuns(snapshot).filter(isHere)));
  const run = here ?? (live.length > 1 ? undefined : (live[0] ?? newest(readAllRuns(snapshot))));
  if (run) return run.item;
  if (live.length === 0) throw runRefused("No run is live.", {}, "Start one with `board run start <id> --worktree`.");
  const ids = live.map(({ item }) => item);
  throw runRefused(`Several runs are live: ${ids.join(", ")}.`, {}, `Name one, as in \`board run next ${ids[0]}\`.`);
}

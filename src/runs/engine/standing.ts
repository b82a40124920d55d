import { runRefused } from "../../errors";
import { readItem } from "../../store/items/item-files";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { findRun, readAllRuns, readItemOf, readLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import type { Occurrence } from "./events";
import { record, type Standing } from "./record";

export function readStanding(snapshot: Snapshot, id: number): Standing {
  const run = findRun(snapshot, id);
  if (run) return { run, item: readItemOf(snapshot, run) };
  // An unknown item is the better error.
  readItem(snapshot, id);
  throw runRefused(`Item ${id} has no run. Start one with \`board run start ${id} --worktree\`.`);
}

/** Records an event, unless the run or its item has changed since `seen` was read. */
export function recordIfUnchanged(
  board: Board,
  seen: Standing,
  occurrence: Occurrence,
  by: string | null = null,
): Standing | undefined {
  return transact(board, (change) => {
    const now = readStanding(change, seen.item.id);
    // The item too: a verdict changes it alone, and `seen` may have been read across another's commit.
    const isUnchanged =
      now.run.revision === seen.run.revision && JSON.stringify(now.item) === JSON.stringify(seen.item);
    return isUnchanged ? record(change, now, occurrence, by) : undefined;
  });
}

/** The item that a command without an id means: that of this worktree's run, else of the only live run. */
export function impliedItem(board: Board): number {
  const snapshot = readBoard(board);
  const { top, main } = board.checkout ?? {};
  const isHere = ({ worktree, fix }: Run): boolean => worktree === top || (fix !== undefined && fix.worktree === top);
  const newest = (runs: Run[]): Run | undefined =>
    runs.sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))[0];
  const live = readLive(snapshot);
  // A run may end between two commands of its agent, which must not then be shown another's.
  const run =
    live.find(isHere) ??
    (top === main ? undefined : newest(readAllRuns(snapshot).filter(isHere))) ??
    (live.length > 0 ? (live.length === 1 ? live[0] : undefined) : newest(readAllRuns(snapshot)));
  if (run) return run.item;
  if (live.length === 0) throw runRefused("No run is live. Start one with `board run start <id> --worktree`.");
  const ids = live.map(({ item }) => item);
  throw runRefused(`Several runs are live: ${ids.join(", ")}. Name one, as in \`board run next ${ids[0]}\`.`);
}

import { bestEffort, disk, ignoring, makeFolders } from "../disk/disk";
import type { Board } from "../locate/board";
import { TIMES } from "../locate/layout";

// The latest time that a transaction has recorded, so that the next one can record a later time whatever the clock says.
// It is the highest name among a few empty files: a writer that wakes late can add a lower name, but never hide a higher.

/** In milliseconds. `undefined` on a board that this release has not written to yet, such as a fresh clone. */
export function readLatestTime(board: Board): number | undefined {
  const times = timesNoted(board);
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Call it, and sync `TIMES`, before the transaction lands. If that then fails, a time too late has been noted, which harms no order. */
export function noteTime(board: Board, timeMs: number): void {
  makeFolders(board.directory, TIMES);
  ignoring("EEXIST", () => disk.createExclusively(`${board.directory}/${TIMES}/${timeMs}`, ""));
}

export function forgetTimesBefore(board: Board, timeMs: number): void {
  for (const earlier of timesNoted(board).filter((noted) => noted < timeMs)) {
    bestEffort(() => disk.remove(`${board.directory}/${TIMES}/${earlier}`));
  }
}

function timesNoted(board: Board): number[] {
  const names = ignoring("ENOENT", () => disk.list(`${board.directory}/${TIMES}`)) ?? [];
  return names.filter((name) => /^\d{1,15}$/.test(name)).map(Number);
}

import { bestEffort, disk, ignoring, makeFolders, randomName } from "../disk/disk";
import type { Board } from "../locate/board";
import { JOURNAL } from "./journal";

const TURNS = `${JOURNAL}/turns`;
const MARKER_NAME = /^\d{13}-\w+$/;
const SHORTEST_LEASE_MS = 100;
const LONGEST_LEASE_MS = 5_000;

/**
 * Fairness, so that a slow writer is not starved by quick ones. A writer that keeps losing leaves a
 * marker, named by when it began and dated to when it lapses, and later writers yield to it until then.
 * Safety never rests on a marker, so every step here may fail.
 */
export class Turn {
  private readonly board: Board;
  private readonly folder: string;
  private readonly name = `${Date.now()}-${randomName()}`;
  private claimed = false;

  constructor(board: Board) {
    this.board = board;
    this.folder = `${board.directory}/${TURNS}`;
  }

  /** Makes or renews the marker, for long enough to cover an attempt of this length. */
  claim(attemptMs: number): void {
    const marker = `${this.folder}/${this.name}`;
    const lease = Math.min(SHORTEST_LEASE_MS + 3 * attemptMs, LONGEST_LEASE_MS);
    this.claimed = true;
    bestEffort(() => {
      if (!disk.stat(marker)) {
        makeFolders(this.board.directory, TURNS);
        ignoring("EEXIST", () => disk.createExclusively(marker, ""));
      }
      disk.setModified(marker, Date.now() + lease);
    });
  }

  writersAhead(): number {
    const names = bestEffort(() => (disk.stat(this.folder)?.isDirectory() ? disk.list(this.folder) : [])) ?? [];
    return names.filter((name) => name < this.name && MARKER_NAME.test(name) && this.isFresh(name)).length;
  }

  release(): void {
    if (this.claimed) bestEffort(() => disk.remove(`${this.folder}/${this.name}`));
  }

  private isFresh(name: string): boolean {
    const marker = `${this.folder}/${name}`;
    const left = (bestEffort(() => disk.stat(marker))?.mtimeMs ?? Date.now()) - Date.now();
    // Far off in either direction: its writer is dead, or the clock was set back.
    if (Math.abs(left) > LONGEST_LEASE_MS) bestEffort(() => disk.remove(marker));
    return left > 0 && left <= LONGEST_LEASE_MS;
  }
}

import { bestEffort, disk, ignoring, makeFolders, randomName } from "../disk/disk";
import type { Board } from "../locate/board";
import { JOURNAL } from "../locate/layout";

const TURNS = `${JOURNAL}/turns`;
const CLAIM_NAME = /^\d{13}-\w+$/;
const SHORTEST_LEASE_MS = 100;
const LONGEST_LEASE_MS = 5_000;

/**
 * Fairness, so that a slow writer is not starved by quick ones. A writer that keeps losing leaves a
 * claim: an empty file, named by when the writer began, whose time says when it lapses. Later writers yield until then.
 * Safety never rests on a claim, so every step here may fail.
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

  /** Makes or renews the claim, for long enough to cover an attempt of this length. */
  claim(attemptMs: number): void {
    const file = `${this.folder}/${this.name}`;
    const lease = Math.min(SHORTEST_LEASE_MS + 3 * attemptMs, LONGEST_LEASE_MS);
    this.claimed = true;
    bestEffort(() => {
      if (!disk.stat(file)) {
        makeFolders(this.board.directory, TURNS);
        ignoring("EEXIST", () => disk.createExclusively(file, ""));
      }
      disk.setModified(file, Date.now() + lease);
    });
  }

  writersAhead(): number {
    const names = bestEffort(() => (disk.stat(this.folder)?.isDirectory() ? disk.list(this.folder) : [])) ?? [];
    return names.filter((name) => name < this.name && CLAIM_NAME.test(name) && this.isFresh(name)).length;
  }

  release(): void {
    if (this.claimed) bestEffort(() => disk.remove(`${this.folder}/${this.name}`));
  }

  private isFresh(name: string): boolean {
    const file = `${this.folder}/${name}`;
    const left = (bestEffort(() => disk.stat(file))?.mtimeMs ?? Date.now()) - Date.now();
    // Far off in either direction: its writer is dead, or the clock was set back.
    if (Math.abs(left) > LONGEST_LEASE_MS) bestEffort(() => disk.remove(file));
    return left > 0 && left <= LONGEST_LEASE_MS;
  }
}

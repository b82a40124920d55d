import { type Advice, type Notice, Warnings } from "../../advice";
import { errnoOf, messageOf, WarlockError, type WarlockErrorCode } from "../../errors";
import { bestEffort, disk } from "../disk/disk";
import { damaged, inaccessible } from "../disk/failures";
import { Listing } from "../index/listings";
import { type Board, readText, shownPath } from "../locate/board";
import { STAGING } from "../locate/layout";
import { recoverSlot, stagedPath } from "./finish";
import { newestSlot, readManifest, refuseForeignJournal, refuseHoleAfter } from "./journal";

/** The board's files with the newest transaction in place. Paths are relative to the board folder, with `/`. */
export class Snapshot {
  readonly board: Board;
  readonly slot: number = 0;
  /** Why the newest slot could not be finished. Reading goes on; writing cannot. */
  readonly obstacle: unknown;
  /** Files of an unfinished transaction, by final path, to be read where they are staged. */
  private readonly unfinished = new Map<string, string>();
  private readonly listings = new Map<string, string[]>();
  private readonly recalled = new Map<string, Listing>();

  constructor(board: Board) {
    this.board = board;
    try {
      this.slot = newestSlot(board);
      this.finishNewestSlot();
    } catch (error) {
      if (errnoOf(error) === undefined && !(error instanceof WarlockError)) throw error;
      this.obstacle = error;
    }
  }

  /** Each file that it shows is in its place on disk, and not only staged or about to be written. */
  get isAllOnDisk(): boolean {
    return this.unfinished.size === 0;
  }

  /** The names in a folder; none if it is missing. A folder is listed once, unless `fresh`. */
  list(folder: string, fresh = false): string[] {
    let names = fresh ? undefined : this.listings.get(folder);
    if (!names) {
      names = this.listFolder(folder);
      this.listings.set(folder, names);
    }
    return withEntriesOf(names, folder, this.pendingFiles());
  }

  /**
   * At least those names in a folder that have a number from `lowest` to `highest`. If the index has a `Listing`, they come
   * from there, and may miss a hand edit. So they serve to find a file or a free number, and never to deliver mail.
   */
  recall(folder: string, lowest: number, highest: number): string[] {
    const listing = this.listings.has(folder)
      ? undefined
      : (this.recalled.get(folder) ?? Listing.of(this.board, folder));
    if (!listing) return this.list(folder);
    this.recalled.set(folder, listing);
    return withEntriesOf(listing.around(lowest, highest), folder, this.pendingFiles());
  }

  /** A file's text, or `undefined` when there is none. */
  read(file: string): string | undefined {
    const staged = this.unfinished.get(file);
    return (
      (staged === undefined ? undefined : readText(this.board, `${STAGING}/${staged}`)) ?? readText(this.board, file)
    );
  }

  shown(file: string): string {
    return shownPath(this.board, file);
  }

  warn(fact: string, advice?: Advice | string): void {
    this.board.warnings.add(fact, advice);
  }

  warnOf({ fact, advice }: Notice): void {
    this.warn(fact, advice);
  }

  /** Reads one file among many: its failure becomes a warning, and hides nothing else. `only` narrows that to one code. */
  tolerating<T>(read: () => T, only?: WarlockErrorCode): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof WarlockError) || (only && error.code !== only)) throw error;
      this.warnOf(error);
      return undefined;
    }
  }

  /** The files that it shows though they are not in place yet. */
  protected pendingFiles(): string[] {
    return [...this.unfinished.keys()];
  }

  private listFolder(folder: string): string[] {
    try {
      return disk.list(`${this.board.directory}/${folder}`);
    } catch (error) {
      if (errnoOf(error) === "ENOTDIR") this.warnOf(damaged(this.shown(folder), "is a file, not a folder"));
      else if (errnoOf(error) !== "ENOENT") throw inaccessible(this.board.directory, error);
      return [];
    }
  }

  private finishNewestSlot(): void {
    const { board, slot } = this;
    refuseForeignJournal(board);
    refuseHoleAfter(board, slot);
    const manifest = readManifest(board, slot);
    if (!manifest) return;
    try {
      recoverSlot(board, slot, manifest);
    } catch (error) {
      for (const { staged, final } of manifest.files) {
        if (bestEffort(() => !disk.stat(stagedPath(board, staged))) !== true) this.unfinished.set(final, staged);
      }
      throw error;
    }
  }
}

/** The board as it is now, for reading. */
export function readBoard(board: Board): Snapshot {
  const snapshot = new Snapshot(board);
  if (snapshot.obstacle) snapshot.warn(`The newest change could not be finished: ${messageOf(snapshot.obstacle)}`);
  return snapshot;
}

/** A new snapshot of the same board, whose warnings nobody hears. */
export function withoutWarnings({ board }: Snapshot): Snapshot {
  return new Snapshot({ ...board, warnings: new Warnings() });
}

/** A folder's names, with those that `files` will add to it. */
function withEntriesOf(names: string[], folder: string, files: string[]): string[] {
  const prefix = folder === "." ? "" : `${folder}/`;
  let all = names;
  for (const file of files) {
    const name = file.startsWith(prefix) && file.slice(prefix.length).split("/")[0];
    if (name && !all.includes(name)) all = [...all, name];
  }
  return all;
}

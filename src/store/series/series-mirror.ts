import { FolderWatch, stampOf } from "../disk/folder-watch";
import { sharedNumber } from "../items/item-files";
import type { Snapshot } from "../journal/snapshot";
import type { Board } from "../locate/board";
import { listNumbered, type NumberedFile, type Series } from "./numbering";

/** For edits in place, a poll looks at this many files of a folder, and the next poll goes on from there. */
const FILES_PER_POLL = 25;

type Reader<T> = (snapshot: Snapshot, entry: NumberedFile) => T | undefined;

interface Held<T> extends NumberedFile {
  stamp: number;
  value: T | undefined;
  warnings: string[] | undefined;
}

/** What a folder's numbered files hold, kept in memory. An update opens only the files that changed. */
export class SeriesMirror<T> {
  /** In number order. */
  values: T[] = [];
  warnings: string[] = [];
  private readonly board: Board;
  private readonly series: Series;
  private readonly read: Reader<T>;
  private readonly watch: FolderWatch;
  private readonly byFile = new Map<string, Held<T>>();
  private readonly suspects = new Set<string>();
  private held: Held<T>[] = [];
  private folderStamp: number | undefined;
  private polledUpTo = 0;
  private polledStamp: number;
  private hasHeard = false;

  constructor(board: Board, series: Series, read: Reader<T>, onEvent: () => void) {
    this.board = board;
    this.series = series;
    this.read = read;
    this.polledStamp = stampOf(board, series.folder);
    this.watch = new FolderWatch(board, series.folder, (_event, name) => {
      this.suspects.add(`${series.folder}/${name}`);
      this.hasHeard = true;
      onEvent();
    });
  }

  /** Finds the changes for which no event came. */
  poll(): void {
    const folderStamp = stampOf(this.board, this.series.folder);
    // A transaction changes the folder too. If that came with no event, any file may be the one that it replaced.
    const isDeaf = folderStamp !== this.polledStamp && !this.hasHeard;
    [this.polledStamp, this.hasHeard] = [folderStamp, false];
    const start = this.polledUpTo < this.held.length ? this.polledUpTo : 0;
    this.polledUpTo = start + FILES_PER_POLL;
    for (const { file, stamp } of isDeaf ? this.held : this.held.slice(start, this.polledUpTo)) {
      if (stampOf(this.board, file) !== stamp) this.suspects.add(file);
    }
  }

  /** Says whether anything may have changed. */
  update(snapshot: Snapshot): boolean {
    const folderStamp = stampOf(this.board, this.series.folder);
    if (folderStamp === this.folderStamp && this.suspects.size === 0) return false;
    this.folderStamp = folderStamp;
    this.watch.renew();
    const entries = snapshot.tolerating(() => listNumbered(snapshot, this.series)) ?? [];
    const folderWarnings = takeWarnings(snapshot) ?? [];
    for (const file of this.suspects) this.byFile.delete(file);
    this.suspects.clear();
    this.held = entries.map((entry) => this.byFile.get(entry.file) ?? this.load(snapshot, entry));
    if (this.byFile.size > this.held.length) this.forgetUnlisted();
    this.values = this.held.map(({ value }) => value).filter((value) => value !== undefined);
    this.warnings = folderWarnings;
    this.held.forEach((entry, index) => {
      const previous = this.held[index - 1];
      if (previous?.number === entry.number) this.warnings.push(sharedNumber(snapshot, previous, entry).message);
      if (entry.warnings) this.warnings.push(...entry.warnings);
    });
    return true;
  }

  close(): void {
    this.watch.close();
  }

  private load(snapshot: Snapshot, entry: NumberedFile): Held<T> {
    // Before the read, so that a write between the two is found by the next poll.
    const stamp = stampOf(this.board, entry.file);
    const value = snapshot.tolerating(() => this.read(snapshot, entry));
    const held = { number: entry.number, file: entry.file, stamp, value, warnings: takeWarnings(snapshot) };
    this.byFile.set(entry.file, held);
    return held;
  }

  private forgetUnlisted(): void {
    this.byFile.clear();
    for (const held of this.held) this.byFile.set(held.file, held);
  }
}

/** The warnings since the last call, so that each stays with its file and goes when that is mended. */
export function takeWarnings({ board }: Snapshot): string[] | undefined {
  if (board.warnings.size === 0) return undefined;
  const warnings = [...board.warnings];
  board.warnings.clear();
  return warnings;
}

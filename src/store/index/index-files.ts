import { bestEffort, disk, ignoring, makeFolders, randomName, replaceFile } from "../disk/disk";
import type { Snapshot } from "../journal/snapshot";
import type { Board } from "../locate/board";
import { INDEX } from "../locate/layout";
import { dropListingIfWrong, folderStampOf, Listing } from "./listings";
import { type Differences, isTable, namesWithoutRow, staleRowsOf, type Table, tableOf } from "./tables";

export const ITEM_COLUMNS = ["updatedMs", "isClosed", "isLeftToMerge"] as const;
/** `item` is -1 for a message that names none. */
export const MAIL_COLUMNS = ["item", "topic"] as const;
export type ItemColumn = (typeof ITEM_COLUMNS)[number];
export type MailColumn = (typeof MAIL_COLUMNS)[number];

/** The files that were settled when they were last read. */
export interface Index {
  version: number;
  /** New at each save, so that the checks of an earlier index are not taken for this one's. */
  id: string;
  tracked: boolean;
  items: Table<ItemColumn>;
  /** `cursor` is where it stood: below it, a message may be settled just because it was read. */
  inboxes: { agent: string; cursor: number; table: Table<MailColumn> }[];
  /** For each message that a settled reply names but that was not there, the reply's topic. */
  missing: Record<string, number>;
  topicCount: number;
  /** How many files were left without a row. */
  openFiles: number;
}

/** A folder that matched its table. While its stamp stays, no file in it was added, removed or renamed over. */
interface Check {
  stamp: string;
  atMs: number;
  otherNames: string[];
}

/**
 * How many files must have settled before an index is made, and at least how many before it is saved again; from how many
 * rows on a folder's check is kept; and how many files are read between two saves. Tests lower them all.
 */
export const INDEXING = { fewestRows: 24, fewestNewRows: 8, fewestCheckedRows: 100, filesPerPart: 50_000 };

/** Raise it when the format changes, or a rule for what is settled. */
const VERSION = 2;
/** Writing into a message file leaves its folder's stamp as it is, so after this long each is looked at anyway. */
const CHECK_LASTS_MS = 60_000;

/** The index of one board, for the length of one view. Nothing here fails: without its files it is empty. */
export class IndexFiles {
  readonly index: Index;
  /** The file system's time before the view read anything. `undefined` if nothing can or need be saved. */
  readSince: number | undefined;
  private readonly snapshot: Snapshot;
  private readonly board: Board;
  private readonly checks: Record<string, Check>;
  private hasNewChecks = false;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.board = snapshot.board;
    const stored = snapshot.isAllOnDisk ? (this.read("settled.json") as Index | undefined) : undefined;
    this.index = stored && isUsable(stored, this.board) ? stored : emptyIndex(this.board);

    const checked = this.isEmpty ? undefined : (this.read("checks.json") as Record<string, Record<string, Check>>);
    this.checks = checked?.[this.index.id] ?? {};
  }

  get isEmpty(): boolean {
    return this.index.id === "";
  }

  /** How many files must have settled before it pays to save. Each costs every view a read, and a save costs by the row. */
  get fewestToSave(): number {
    const rows = this.index.inboxes.reduce(
      (sum, { table }) => sum + table.number.length,
      this.index.items.number.length,
    );
    return this.isEmpty ? INDEXING.fewestRows : Math.max(INDEXING.fewestNewRows, Math.sqrt(rows) / 4);
  }

  /** Whether enough of `count` files without a row may have settled. A few that were open at the last save most likely still are. */
  mayPayToSave(count: number): boolean {
    return count - Math.min(this.index.openFiles, INDEXING.fewestRows) >= this.fewestToSave;
  }

  /** Call it before reading the files that may get rows. */
  prepareToSave(): void {
    if (!this.snapshot.isAllOnDisk) return;
    const clock = `${this.board.directory}/${INDEX}/clock`;
    this.readSince ??= bestEffort(() => {
      makeFolders(this.board.directory, INDEX);
      if (!disk.stat(clock)) ignoring("EEXIST", () => disk.createExclusively(clock, ""));
      disk.setModified(clock, Date.now());
      return disk.stat(clock)?.ctimeMs;
    });
  }

  /** With `trustFolder`, the files of a folder that only the board has changed since its last check are not looked at. */
  compare(folder: string, table: Table<never>, trustFolder: boolean): Differences {
    const { board, snapshot } = this;
    if (this.isEmpty) return { staleRows: [], otherNames: snapshot.list(folder) };

    const isLong = table.number.length >= INDEXING.fewestCheckedRows;
    const stats = isLong ? bestEffort(() => disk.stat(`${board.directory}/${folder}`)) : undefined;
    const known = stats && this.otherNamesIfKnown(folder, folderStampOf(stats));
    if (stats && !known) this.prepareToSave();

    const staleRows = known && trustFolder ? [] : staleRowsOf(board, folder, table);
    if (known && staleRows.length === 0) return { staleRows, otherNames: known };

    const names = snapshot.list(folder, true);
    dropListingIfWrong(board, folder, names);
    const otherNames = namesWithoutRow(table, names, staleRows);
    if (stats?.isDirectory() && stats.ctimeMs < (this.readSince ?? 0) && staleRows.length === 0) {
      this.checks[folder] = { stamp: folderStampOf(stats), atMs: Date.now(), otherNames };
      this.hasNewChecks = true;
    }
    return { staleRows, otherNames };
  }

  saveChecks(): void {
    if (this.hasNewChecks) this.write("checks.json", { [this.index.id]: this.checks });
  }

  save(content: Pick<Index, "items" | "inboxes" | "missing" | "topicCount" | "openFiles">): void {
    this.write("settled.json", { ...emptyIndex(this.board), id: `i${randomName()}`, ...content });
  }

  /** The names without a row, if the folder was checked lately and nobody but the board has changed it since. */
  private otherNamesIfKnown(folder: string, stamp: string): string[] | undefined {
    const check = this.checks[folder];
    if (!check || !(Math.abs(Date.now() - check.atMs) < CHECK_LASTS_MS)) return undefined;
    const added = check.stamp === stamp ? [] : Listing.of(this.board, folder)?.addedSince(check.stamp);
    return added && [...new Set([...check.otherNames, ...added])];
  }

  private read(name: string): unknown {
    const file = `${this.board.directory}/${INDEX}/${name}`;
    try {
      return disk.stat(file)?.isFile() ? JSON.parse(disk.read(file).toString()) : undefined;
    } catch {
      return undefined;
    }
  }

  private write(name: string, value: unknown): void {
    bestEffort(() => replaceFile(`${this.board.directory}/${INDEX}/${name}`, JSON.stringify(value)));
  }
}

function emptyIndex({ tracked }: Board): Index {
  return {
    version: VERSION,
    id: "",
    tracked,
    items: tableOf(ITEM_COLUMNS, []),
    inboxes: [],
    missing: {},
    topicCount: 0,
    openFiles: 0,
  };
}

function isUsable({ version, tracked, items, inboxes, missing }: Index, board: Board): boolean {
  return (
    version === VERSION &&
    tracked === board.tracked &&
    isTable(ITEM_COLUMNS, items) &&
    missing instanceof Object &&
    Array.isArray(inboxes) &&
    inboxes.every((inbox) => isTable(MAIL_COLUMNS, inbox?.table))
  );
}

import { ITEMS, readItemFile, sharedNumber } from "../items/item-files";
import type { BoardItem } from "../items/item-format";
import type { Snapshot } from "../journal/snapshot";
import { type NumberedFile, numberedAmong } from "../series/numbering";
import { type IndexFiles, ITEM_COLUMNS, type ItemColumn } from "./index-files";
import { firstShareOf, namesIn, positionsOf, type Row, rowFor, rowsOf, type Table } from "./tables";

/** How a column holds true. */
const YES = new Set([1]);

/** The items as one view sees them: those without a valid row are read, and the others only on request. */
export class OpenItems {
  /** The files that are not in the index, or have changed since they were indexed. In number order. */
  readonly filesToRead: NumberedFile[];
  /** The ids whose files are read, or have gone since they got their rows. */
  readonly changedIds: Set<number>;
  readonly hasStaleRows: boolean;
  private readonly snapshot: Snapshot;
  private readonly table: Table<ItemColumn>;
  private readonly read = new Map<NumberedFile, BoardItem>();
  private readonly requested = new Map<number, BoardItem | undefined>();

  /** `share` is how much of the files without a row to read, from the oldest on. */
  constructor(snapshot: Snapshot, files: IndexFiles, share = 1) {
    this.snapshot = snapshot;
    this.table = files.index.items;
    const { staleRows, otherNames } = files.compare(ITEMS.folder, this.table, false);
    this.hasStaleRows = staleRows.length > 0;
    this.changedIds = new Set(staleRows.map((position) => this.table.number[position] as number));

    const withoutRow = firstShareOf(numberedAmong(snapshot, ITEMS, otherNames), share);
    // A new file may have the number of a settled one, and then both are shown, with a warning.
    const twins = this.settledFiles(withoutRow.map(idOf));
    this.filesToRead = [...withoutRow, ...twins].sort((a, b) => a.number - b.number || (a.file < b.file ? -1 : 1));
    for (const { number } of withoutRow) this.changedIds.add(number);
  }

  readFiles(): BoardItem[] {
    const { snapshot, filesToRead } = this;
    filesToRead.forEach((entry, position) => {
      const previous = filesToRead[position - 1];
      if (previous?.number === entry.number) snapshot.warnOf(sharedNumber(snapshot, previous, entry));
      const item = snapshot.tolerating(() => readItemFile(snapshot, entry));
      if (item) this.read.set(entry, item);
    });
    return [...this.read.values()];
  }

  /** All that were read, and the settled items among `ids`, by id. */
  including(ids: number[]): BoardItem[] {
    const { snapshot, requested } = this;
    for (const entry of this.settledFiles(ids)) {
      const item = snapshot.tolerating(() => readItemFile(snapshot, entry));
      requested.set(entry.number, item);
    }
    return [...this.read.values(), ...requested.values()]
      .filter((item) => item !== undefined)
      .sort((a, b) => a.id - b.id);
  }

  /** The ids of the settled items that changed last, but none left to merge. Of two with one time, the lower id comes first. */
  newestSettled(count: number): number[] {
    let newest: [id: number, timeMs: number][] = [];
    // Backwards, since higher ids are mostly newer, so that few have to be sorted in.
    for (let position = this.table.number.length - 1; count > 0 && position >= 0; position--) {
      const id = this.table.number[position] as number;
      const timeMs = this.table.updatedMs[position] as number;
      if (this.table.isLeftToMerge[position]) continue;
      if (timeMs < (newest[count - 1]?.[1] ?? -Infinity) || this.changedIds.has(id)) continue;
      newest.push([id, timeMs]);
      newest = newest.sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, count);
    }
    return newest.map(([id]) => id);
  }

  settledButLeftToMerge(): number[] {
    return positionsOf(this.table.isLeftToMerge, YES).map((position) => this.table.number[position] as number);
  }

  /** How many settled items were not read. */
  leftOut(): { approved: number; closed: number } {
    const { number: ids, isClosed } = this.table;
    const read = positionsOf(ids, new Set([...this.changedIds, ...this.requested.keys()]));
    const closed = positionsOf(isClosed, YES).length - read.filter((position) => isClosed[position]).length;
    return { approved: ids.length - read.length - closed, closed };
  }

  /** Rows for the items that were read and are finished. */
  newRows(isFinished: (item: BoardItem) => boolean, readSince: number): Row<ItemColumn>[] {
    const shared = new Set(
      this.filesToRead.filter((entry, at) => this.filesToRead[at - 1]?.number === entry.number).map(idOf),
    );
    return [...this.read].flatMap(([entry, item]) => {
      const updatedMs = Date.parse(item.updatedAt);
      // Views order times as text, which the number can stand for only if the text is in the usual form.
      const canSettle = isFinished(item) && !shared.has(item.id) && new Date(updatedMs).toJSON() === item.updatedAt;
      const row = canSettle && rowFor(this.snapshot.board, entry, readSince);
      return row
        ? {
            ...row,
            updatedMs,
            isClosed: Number(item.state !== "approved"),
            isLeftToMerge: Number(item.work !== undefined && !item.work.landed),
          }
        : [];
    });
  }

  validRows(): Row<ItemColumn>[] {
    return rowsOf(ITEM_COLUMNS, this.table).filter(({ number }) => !this.changedIds.has(number));
  }

  /** The files of those among `ids` that have a valid row. */
  private settledFiles(ids: number[]): NumberedFile[] {
    const wanted = new Set(ids.filter((id) => !this.changedIds.has(id)));
    const positions = positionsOf(this.table.number, wanted);
    const names = positions.length > 0 ? namesIn(this.table) : [];
    return positions.map((at) => ({ number: this.table.number[at] as number, file: `${ITEMS.folder}/${names[at]}` }));
  }
}

function idOf({ number }: NumberedFile): number {
  return number;
}

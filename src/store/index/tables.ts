import type { Stats } from "node:fs";
import { bestEffort, disk } from "../disk/disk";
import type { Board } from "../locate/board";
import type { NumberedFile } from "../series/numbering";

/**
 * What the index says of some files of one folder: a row for each, in the order of their names. It is kept by column,
 * since a few long arrays parse in a fraction of the time of 10,000 objects.
 */
export type Table<Column extends string> = { names: string } & Record<Column | "number" | "stamp", number[]>;
export type Row<Column extends string> = { name: string } & Record<Column | "number" | "stamp", number>;

/** How a folder differs from its table. */
export interface Differences {
  /** The rows whose files have changed or are gone. */
  staleRows: number[];
  /** The names that have no row, or a stale one. */
  otherNames: string[];
}

/** No file name holds it. */
const SEPARATOR = "/";
const FEW_VALUES = 100;

export function tableOf<Column extends string>(columns: readonly Column[], rows: Row<Column>[]): Table<Column> {
  const sorted = rows.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const values = [...columns, "number" as const, "stamp" as const].map((key) => [key, sorted.map((row) => row[key])]);
  return { names: sorted.map(({ name }) => name).join(SEPARATOR), ...Object.fromEntries(values) };
}

export function rowsOf<Column extends string>(columns: readonly Column[], table: Table<Column>): Row<Column>[] {
  return namesIn(table).map((name, position) => {
    const row = { name } as Record<string, unknown>;
    for (const key of [...columns, "number" as const, "stamp" as const]) row[key] = table[key][position];
    return row as Row<Column>;
  });
}

export function namesIn({ names }: { names: string }): string[] {
  return names === "" ? [] : names.split(SEPARATOR);
}

/** Unlike `namesIn`, it keeps no name, and so spares the garbage collector from copying 10,000 of them. */
function forEachName({ names, number }: Table<never>, visit: (name: string, position: number) => void): void {
  for (let position = 0, start = 0; position < number.length; position++) {
    const separator = names.indexOf(SEPARATOR, start);
    const end = separator < 0 ? names.length : separator;
    visit(names.slice(start, end), position);
    start = end + 1;
  }
}

/** Where a column holds one of `values`. */
export function positionsOf(column: number[], values: Set<number>): number[] {
  const positions: number[] = [];
  if (values.size > FEW_VALUES) {
    column.forEach((value, position) => void (values.has(value) && positions.push(position)));
    return positions;
  }

  // `indexOf` is native, and much faster than a loop that has only just started.
  for (const value of values) {
    for (let at = column.indexOf(value); at >= 0; at = column.indexOf(value, at + 1)) positions.push(at);
  }
  return positions;
}

export function firstShareOf(files: NumberedFile[], share: number): NumberedFile[] {
  return files.slice(0, Math.ceil(files.length * share));
}

export function isTable(columns: readonly string[], table: Record<string, unknown> | undefined): boolean {
  const lengths = [...columns, "number", "stamp"].map((key) => (table?.[key] as unknown[] | undefined)?.length);
  return typeof table?.names === "string" && lengths.every((length) => length !== undefined && length === lengths[0]);
}

/** The positions of the rows whose files have changed or are gone. */
export function staleRowsOf(board: Board, folder: string, table: Table<never>): number[] {
  // The system walks a path name by name, so 10,000 short ones take a fifth less time.
  const isHere = bestEffort(() => process.cwd()) === board.cwd;
  const prefix = `${isHere ? board.shownDirectory : board.directory}/${folder}/`;
  const stale: number[] = [];
  forEachName(table, (name, position) => {
    const stats = statOf(prefix + name);
    if (!stats || stampOf(stats) !== table.stamp[position]) stale.push(position);
  });
  return stale;
}

/** The names of a folder's listing that have no row, or a stale one. */
export function namesWithoutRow(table: Table<never>, listing: string[], staleRows: number[]): string[] {
  const stale = new Set(staleRows);
  const names = namesIn(table);
  let position = 0;
  // Node does not promise a sorted listing, but mostly gives one, and sorting that again costs little.
  return listing.toSorted().filter((name) => {
    while (position < names.length && (names[position] as string) < name) position++;
    return names[position] !== name || stale.has(position);
  });
}

/**
 * The row for a file that was read after the file system's clock showed `readSince`. There is none if the file changed
 * at that time or later: file times are coarse, so a second change in the same tick could keep its stamp.
 */
export function rowFor(board: Board, { file, number }: NumberedFile, readSince: number): Row<never> | undefined {
  const stats = statOf(`${board.directory}/${file}`);
  if (!stats?.isFile() || stats.ctimeMs >= readSince) return undefined;
  return { name: file.slice(file.lastIndexOf("/") + 1), number, stamp: stampOf(stats) };
}

/** Differs after any change to a file. It rests on the change time, which unlike the modified time nobody can set. */
export function stampOf({ ctimeMs, size, ino }: Stats): number {
  return mix(mix(mix(mix(0, ctimeMs / 1000), (ctimeMs % 1000) * 1e6), size), ino) >> 2;
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** A file that cannot be looked at gets no row, so reading it reports the cause. */
function statOf(path: string): Stats | undefined {
  try {
    return disk.stat(path);
  } catch {
    return undefined;
  }
}

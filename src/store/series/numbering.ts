import { bestEffort, disk } from "../disk/disk";
import { damaged } from "../disk/failures";
import { LISTING } from "../index/listings";
import type { Change } from "../journal/change";
import { CONFLICT_SUFFIX, conflictWarning } from "../journal/finish";
import type { Snapshot } from "../journal/snapshot";
import { CURSORS } from "../locate/layout";

/** A folder of files named `NNNN-<slug><extension>`. */
export interface Series {
  folder: string;
  extension: string;
  /** The slug of a title with no letters or digits in ASCII. */
  fallbackSlug: string;
}

export interface NumberedFile {
  number: number;
  /** Relative to the board folder. */
  file: string;
}

const LONGEST_SLUG = 48;
/** On a tracked board, `git stash -u` or a checkout takes reservations away. This folder is out of git's reach. */
const HIGHEST_GIVEN = `${CURSORS}/.highest`;
const numbersOfListing = new WeakMap<string[], number[]>();

/** The series' files with a number from `lowest` to `highest`, in number order. */
export function listNumbered(snapshot: Snapshot, series: Series, lowest = 0, highest = Infinity): NumberedFile[] {
  return numberedAmong(snapshot, series, snapshot.list(series.folder), lowest, highest);
}

/** The same by `Snapshot.recall`, which spares a long folder its listing. */
export function recallNumbered(snapshot: Snapshot, series: Series, lowest = 0, highest = Infinity): NumberedFile[] {
  return numberedAmong(snapshot, series, snapshot.recall(series.folder, lowest, highest), lowest, highest);
}

/** The files with one number. There are two if a merge or a copy has made a twin. */
export function filesNumbered(snapshot: Snapshot, series: Series, number: number): NumberedFile[] {
  const recalled = recallNumbered(snapshot, series, number, number);
  const isThere = ({ file }: NumberedFile): unknown =>
    bestEffort(() => disk.stat(`${snapshot.board.directory}/${file}`));
  return recalled.length > 0 && recalled.every(isThere) ? recalled : listNumbered(snapshot, series, number, number);
}

/** As `listNumbered`, for some of the names in its folder. */
export function numberedAmong(
  snapshot: Snapshot,
  series: Series,
  names: string[],
  lowest = 0,
  highest = Infinity,
): NumberedFile[] {
  const found: NumberedFile[] = [];
  leadingNumbers(names).forEach((number, position) => {
    if (!(number >= lowest && number <= highest)) return;
    const name = names[position] as string;
    const file = `${series.folder}/${name}`;
    if (belongsTo(series, name)) found.push({ number, file });
    else if (name.endsWith(CONFLICT_SUFFIX)) snapshot.warn(conflictWarning(snapshot.board, file));
  });
  return found.sort((a, b) => a.number - b.number);
}

/** The series' files from the highest number down. A reader that stops early pays nothing for the older ones. */
export function* eachNewestFirst(snapshot: Snapshot, series: Series): Generator<NumberedFile> {
  for (let highest = highestFile(snapshot, series), span = 64; highest >= 0; highest -= span, span *= 8) {
    yield* recallNumbered(snapshot, series, highest - span + 1, highest).reverse();
  }
}

/** The highest number that a file or a reservation has ever taken. */
export function highestTaken(snapshot: Snapshot, series: Series): number {
  const highest = highestFile(snapshot, series);
  const highestReserved = isLatestReservation(snapshot, series, highest)
    ? highest
    : highestAmong(snapshot.list(`${series.folder}/.seq`), (name) => /^\d+$/.test(name));
  const highestGiven = keepsHighestGiven(snapshot) ? highestGivenIn(snapshot, series) : 0;
  return Math.max(highest, highestReserved, highestGiven);
}

function highestFile(snapshot: Snapshot, series: Series): number {
  const isInSeries = (name: string): boolean => belongsTo(series, name);
  const last = snapshot.recall(series.folder, Infinity, Infinity);
  const highest = highestAmong(last, isInSeries);
  // The highest name may be no file of the series, such as 9999-notes.txt.
  return highest === highestAmong(last, () => true) ? highest : highestAmong(snapshot.list(series.folder), isInSeries);
}

/**
 * Spares a long series the listing of its reservations. Each writer reserves a number above all others, so the one that
 * was made last is the highest, and the folder's time shows that none was made after it. Git keeps no such order.
 */
function isLatestReservation({ board }: Snapshot, { folder }: Series, number: number): boolean {
  if (number < LISTING.fewestNames || board.tracked) return false;
  const [all, own, next] = [".", padded(number), padded(number + 1)].map((name) =>
    bestEffort(() => disk.stat(`${board.directory}/${folder}/.seq/${name}`)),
  );
  return all !== undefined && own !== undefined && !next && all.mtimeMs === own.ctimeMs;
}

/** Takes the next number, above `floor` too, and names its file. */
export function takeNumber(change: Change, series: Series, title: string, floor = 0): NumberedFile {
  const number = Math.max(highestTaken(change, series), floor) + 1;
  if (!Number.isSafeInteger(number))
    throw damaged(change.shown(series.folder), "holds a number too large to count on from");
  reserveNumber(change, series, number);
  return {
    number,
    file: `${series.folder}/${padded(number)}-${slugOf(title) || series.fallbackSlug}${series.extension}`,
  };
}

export function reserveNumber(change: Change, series: Series, number: number): void {
  change.reservations.push(`${series.folder}/.seq/${padded(number)}`);
  if (keepsHighestGiven(change)) change.write(highestGivenFile(series), `${number}\n`);
}

/** For a board that becomes tracked: from now on a checkout can take away the numbers that it has given so far. */
export function noteHighestGiven(change: Change, series: Series): void {
  const highest = highestTaken(change, series);
  if (highest > highestGivenIn(change, series)) change.write(highestGivenFile(series), `${highest}\n`);
}

/** Also true of a default board that `init` has made in a tracked one's place, on a branch that lacks that. */
function keepsHighestGiven({ board }: Snapshot): boolean {
  return board.tracked || bestEffort(() => disk.stat(`${board.directory}/${HIGHEST_GIVEN}`)) !== undefined;
}

function highestGivenIn(snapshot: Snapshot, series: Series): number {
  return Number(snapshot.read(highestGivenFile(series))) || 0;
}

function highestGivenFile({ folder }: Series): string {
  return `${HIGHEST_GIVEN}/${folder.replaceAll("/", "-")}`;
}

export function padded(number: number): string {
  return String(number).padStart(4, "0");
}

function belongsTo({ extension }: Series, name: string): boolean {
  return name.endsWith(extension) && /^\d+-/.test(name);
}

function highestAmong(names: string[], counts: (name: string) => boolean): number {
  // From the end of a sorted listing, so that few names need the full test.
  return leadingNumbers(names).reduceRight(
    (highest, number, position) => (number > highest && counts(names[position] as string) ? number : highest),
    0,
  );
}

/** The number that each name starts with, or NaN. It is remembered, since one command searches a listing several times. */
function leadingNumbers(names: string[]): number[] {
  const numbers = numbersOfListing.get(names) ?? names.map(Number.parseFloat);
  numbersOfListing.set(names, numbers);
  return numbers;
}

function slugOf(title: string): string {
  const unaccented = title.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  const words = unaccented.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, LONGEST_SLUG).replace(/-$/, "");
}

import type { Stats } from "node:fs";
import { bestEffort, disk, makeFolders, replaceFile } from "../disk/disk";
import type { Board } from "../locate/board";
import { INDEX } from "../locate/layout";

// Listing 10,000 names takes as long as all the rest of a `send`. So the index keeps the listing of a long folder, and
// a writer that renames a file into the folder appends a step: "it went from this stamp to that one, and gained this
// name". Any other change to the folder, by hand or by git, gives it a stamp at which no step ends. Then the listing is
// not believed, and the next writer makes it anew.

/** The first step is from "". `added` is "" unless the folder gained a name. */
type Step = [from: string, to: string, added: string];

/**
 * A folder gets a listing once its files' numbers reach `fewestNames`. Each reader goes through all steps, so after
 * `mostSteps` the listing is made anew. Tests lower both.
 */
export const LISTING = { fewestNames: 400, mostSteps: 200 };

/** A hand edit between a writer's two looks at the folder would pass for part of its own rename. So they must be close. */
const LONGEST_STEP_MS = 10;

/**
 * The names in a folder that start with a digit. Its file holds them in number order, each with a slash after it, then a
 * NUL, and then the steps as JSON. The names stay one text, since making 10,000 strings of it takes 2 ms.
 */
export class Listing {
  readonly steps: Step[];
  private readonly sorted: string;
  private added: string[] | undefined;

  /** `undefined` unless the index knows the folder as it is now. */
  static of(board: Board, folder: string): Listing | undefined {
    const listing = Listing.stored(board, folder);
    return listing?.endsAt(currentStamp(`${board.directory}/${folder}`)) ? listing : undefined;
  }

  /** `undefined` unless each step starts where the one before it ends. */
  static stored(board: Board, folder: string): Listing | undefined {
    const file = listingFile(board, folder);
    try {
      if (!disk.stat(file)?.isFile()) return undefined;
      const text = disk.read(file).toString();
      const end = text.indexOf("\0");
      const steps: Step[] = JSON.parse(`[${text.slice(end + 1)}]`);
      const follows = (step: Step, position: number): boolean =>
        step[0] === (steps[position - 1]?.[1] ?? "") && typeof step[1] === "string" && typeof step[2] === "string";
      return end > 0 && steps.length > 0 && steps.every(follows) ? new Listing(text.slice(0, end), steps) : undefined;
    } catch {
      return undefined;
    }
  }

  private constructor(sorted: string, steps: Step[]) {
    this.sorted = sorted;
    this.steps = steps;
  }

  endsAt(stamp: string | undefined): boolean {
    return this.steps.at(-1)?.[1] === stamp;
  }

  /** The names that the folder has gained since it had `stamp`, unless that was before the first step. */
  addedSince(stamp: string): string[] | undefined {
    const position = this.steps.findIndex((step) => step[1] === stamp);
    return position < 0 ? undefined : namesAddedBy(this.steps.slice(position + 1));
  }

  /** At least the names with a number from `lowest` to `highest`, or if all are lower, those with the highest number. */
  around(lowest: number, highest: number): string[] {
    const last = this.numberAt(this.startOfName(this.sorted.length - 1));
    const names = this.sorted.slice(this.startOfNumber(Math.min(lowest, last)), this.startOfNumber(highest + 1));
    this.added ??= namesAddedBy(this.steps);
    return names.split("/").slice(0, -1).concat(this.added);
  }

  /** Where the first name with this number or a higher one starts, by a binary search. */
  private startOfNumber(number: number): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = this.startOfName((low + high) >> 1);
      if (this.numberAt(middle) < number) low = this.sorted.indexOf("/", middle) + 1 || high;
      else high = middle;
    }
    return low;
  }

  private startOfName(offset: number): number {
    return this.sorted.lastIndexOf("/", offset - 1) + 1;
  }

  private numberAt(start: number): number {
    return Number.parseInt(this.sorted.slice(start, this.sorted.indexOf("/", start)), 10);
  }
}

/**
 * Calls `rename`, which moves `file` into place, and notes that in its folder's listing. `rename` gives false if another
 * process did it first, and `isAlone` whether no other transaction can have touched the folder meanwhile.
 */
export function renameAndNote(board: Board, file: string, rename: () => boolean, isAlone: () => boolean): void {
  const [folder = "", name = "", deeper] = file.split("/");
  const number = deeper ? Number.NaN : Number.parseInt(name, 10);
  const listing = number >= 0 ? Listing.stored(board, folder) : undefined;
  if (!listing && !(number >= LISTING.fewestNames)) return void rename();

  const place = `${board.directory}/${folder}`;
  const startedMs = Date.now();
  const from = currentStamp(place);
  if (!rename()) return;

  bestEffort(() => {
    const to = seal(place);
    if (!to || !isAlone()) return;

    const wasQuick = Math.abs(Date.now() - startedMs) <= LONGEST_STEP_MS;
    if (listing?.endsAt(from) && listing.steps.length < LISTING.mostSteps && wasQuick) {
      const added = listing.around(number, number).includes(name) ? "" : name;
      disk.append(listingFile(board, folder), `,${JSON.stringify([from, to, added])}`);
    } else {
      makeFolders(board.directory, INDEX);
      replaceFile(listingFile(board, folder), `${inNumberOrder(disk.list(place))}\0${JSON.stringify(["", to, ""])}`);
    }
  });
}

/** Deletes a listing that differs from the folder's real `names`, as after a hand edit in the instant of a rename. */
export function dropListingIfWrong(board: Board, folder: string, names: string[]): void {
  const listed = Listing.of(board, folder)?.around(0, Infinity);
  if (!listed) return;
  const real = new Set(names.filter(startsWithDigit));
  if (listed.length === real.size && listed.every((name) => real.has(name))) return;
  bestEffort(() => disk.remove(listingFile(board, folder)));
}

/** Changes when a file in the folder is added, removed or renamed over. */
export function folderStampOf({ ctimeMs, mtimeMs, ino }: Stats): string {
  return `${ctimeMs} ${mtimeMs} ${ino}`;
}

/**
 * Gives the folder a stamp that its next change cannot leave as it is. File times are coarse, so a change in the same
 * tick as ours would get the same time. It cannot get one that is a millisecond or two earlier.
 */
function seal(place: string): string | undefined {
  const stats = disk.stat(place);
  // A file system that keeps only whole seconds would give two writes the same stamp.
  if (!stats?.isDirectory() || stats.mtimeMs % 1000 === 0) return undefined;
  disk.setModified(place, stats.mtimeMs - 1 - Math.random());
  return currentStamp(place);
}

/** None for a link to a folder, whose own stamp says nothing of the files. */
function currentStamp(place: string): string | undefined {
  const stats = bestEffort(() => disk.stat(place));
  return stats?.isDirectory() ? folderStampOf(stats) : undefined;
}

function namesAddedBy(steps: Step[]): string[] {
  return steps.map((step) => step[2]).filter(Boolean);
}

function inNumberOrder(names: string[]): string {
  const numbered = names.filter(startsWithDigit).map((name) => ({ name, number: Number.parseInt(name, 10) }));
  return numbered
    .sort((a, b) => a.number - b.number)
    .map(({ name }) => `${name}/`)
    .join("");
}

function startsWithDigit(name: string): boolean {
  return /^\d/.test(name);
}

function listingFile({ directory }: Board, folder: string): string {
  return `${directory}/${INDEX}/${folder}.listing`;
}

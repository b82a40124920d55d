import type { Stats } from "node:fs";
import { bestEffort, disk, makeFolders, replaceFile } from "../disk/disk";
import type { Board } from "../locate/board";
import { INDEX } from "../locate/layout";

// Listing 10,000 names takes as long as all the rest of a `send`. So the index keeps the listing of a long folder, and
// a writer that renames a file into the folder appends a step: "it went from this stamp to that one, and gained this
// name". Any other change to the folder, by hand or by git, gives it a stamp at which no step ends. Then the listing is
// not believed, and the next writer makes it anew.

/** The first step is from "", and has all names that start with a digit, by number. Each name ends in a slash. */
type Step = [from: string, to: string, names: string];

/** A folder is long once its files' numbers reach `fewestNames`. Tests lower both. */
export const LISTING = { fewestNames: 400, mostSteps: 200 };

/** A hand edit between a writer's two looks at the folder would pass for part of its own rename. So they must be close. */
const LONGEST_STEP_MS = 10;

/** The names in a folder that start with a digit. They stay one text, since making 10,000 strings of it takes 2 ms. */
export class Listing {
  private readonly sorted: string;
  private readonly added: string[];

  /** `undefined` unless the index knows the folder as it is now. */
  static of(board: Board, folder: string): Listing | undefined {
    const steps = currentSteps(board, folder);
    return steps && new Listing(steps);
  }

  constructor([first, ...later]: Step[]) {
    this.sorted = first?.[2] ?? "";
    this.added = namesOf(later);
  }

  /** At least the names with a number from `lowest` to `highest`, or if all are lower, those with the highest number. */
  around(lowest: number, highest: number): string[] {
    const last = this.numberAt(this.startOfName(this.sorted.length - 1));
    const names = this.sorted.slice(this.startOfNumber(Math.min(lowest, last)), this.startOfNumber(highest + 1));
    return [...names.split("/").slice(0, -1), ...this.added];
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

/** The files that the board has put into a folder since it had `stamp`, if the index knows that nothing else happened. */
export function namesAddedSince(board: Board, folder: string, stamp: string): string[] | undefined {
  const steps = currentSteps(board, folder) ?? [];
  const position = steps.findIndex(([, to]) => to === stamp);
  return position < 0 ? undefined : namesOf(steps.slice(position + 1));
}

/**
 * Calls `rename`, which moves `file` into place, and notes that in its folder's listing. `rename` gives false if another
 * process did it first, and `isAlone` whether no other transaction can have touched the folder meanwhile.
 */
export function renameAndNote(board: Board, file: string, rename: () => boolean, isAlone: () => boolean): void {
  const [folder = "", name = "", deeper] = file.split("/");
  const number = deeper ? Number.NaN : Number.parseInt(name, 10);
  const steps = number >= 0 ? readSteps(board, folder) : undefined;
  if (!steps && !(number >= LISTING.fewestNames)) return void rename();

  const place = `${board.directory}/${folder}`;
  const startedMs = Date.now();
  const from = currentStamp(place);
  if (!rename()) return;

  bestEffort(() => {
    const to = seal(place);
    if (!to || !isAlone()) return;
    const isUnbroken = steps && steps.at(-1)?.[1] === from && steps.length < LISTING.mostSteps;
    if (isUnbroken && Math.abs(Date.now() - startedMs) <= LONGEST_STEP_MS) {
      const isNew = !new Listing(steps).around(number, number).includes(name);
      disk.append(listingFile(board, folder), `,${JSON.stringify([from, to, isNew ? `${name}/` : ""])}`);
    } else {
      makeFolders(board.directory, INDEX);
      replaceFile(listingFile(board, folder), JSON.stringify(["", to, inNumberOrder(disk.list(place))]));
    }
  });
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
  if (stats?.isDirectory()) disk.setModified(place, stats.mtimeMs - 1 - Math.random());
  return currentStamp(place);
}

/** None for a link to a folder, whose own stamp says nothing of the files. */
function currentStamp(place: string): string | undefined {
  const stats = bestEffort(() => disk.stat(place));
  return stats?.isDirectory() ? folderStampOf(stats) : undefined;
}

function currentSteps(board: Board, folder: string): Step[] | undefined {
  const steps = readSteps(board, folder);
  return steps?.at(-1)?.[1] === currentStamp(`${board.directory}/${folder}`) ? steps : undefined;
}

/** None unless each step starts where the one before it ends. */
function readSteps(board: Board, folder: string): Step[] | undefined {
  const file = listingFile(board, folder);
  try {
    if (!disk.stat(file)?.isFile()) return undefined;
    const steps: Step[] = JSON.parse(`[${disk.readOwnText(file)}]`);
    const follows = ([from, to, names]: Step, position: number): boolean =>
      from === (steps[position - 1]?.[1] ?? "") && typeof to === "string" && typeof names === "string";
    return steps.length > 0 && steps.every(follows) ? steps : undefined;
  } catch {
    return undefined;
  }
}

function namesOf(steps: Step[]): string[] {
  return steps.flatMap(([, , names]) => names.slice(0, -1) || []);
}

function inNumberOrder(names: string[]): string {
  const numbered = names
    .filter((name) => /^\d/.test(name))
    .map((name) => ({ name, number: Number.parseInt(name, 10) }));
  return numbered
    .sort((a, b) => a.number - b.number)
    .map(({ name }) => `${name}/`)
    .join("");
}

function listingFile({ directory }: Board, folder: string): string {
  return `${directory}/${INDEX}/${folder}.listing`;
}

import path from "node:path";
import { badArgument, ErrorCode, errnoOf, WarlockError } from "../../errors";
import { bestEffort, disk } from "../disk/disk";
import { inaccessible } from "../disk/failures";
import {
  type Checkout,
  findCheckout,
  foldersUpFrom,
  hasLostMainCheckout,
  isBoardFolder,
  isInside,
  linkedWorktrees,
  superprojectOf,
} from "./checkout";
import { BOARD_DIRECTORY, BOARD_FILE, CURSORS, JOURNAL } from "./layout";

export interface Whereabouts {
  /** Default: the process's folder. */
  cwd?: string | undefined;
  /** The project that holds the board. Default: WARLOCK_BOARD_ROOT, else the search upward. */
  root?: string | undefined;
}

export interface Location {
  cwd: string;
  checkout: Checkout | undefined;
  /** The folder that holds `.warlock/board`, or where `init` would make it. */
  project: string;
  found: boolean;
}

export function locateBoard({ cwd: given = process.cwd(), root }: Whereabouts): Location {
  const cwd = existingFolder(given);
  if (!cwd) throw new WarlockError(ErrorCode.noBoard, `No board: the folder ${given} does not exist.`);
  const checkout = findCheckout(cwd);

  const named = root ?? (process.env.WARLOCK_BOARD_ROOT?.trim() || undefined);
  if (named !== undefined) {
    const project = namedProject(path.resolve(cwd, named));
    return { cwd, checkout, project, found: holdsBoard(project) };
  }

  const project = checkout ? searchRepository(checkout, cwd) : foldersUpFrom(cwd).find(holdsBoard);
  const forNewBoard = checkout ? samePlaceIn(checkout.main, checkout, cwd) : cwd;
  return { cwd, checkout, project: project ?? forNewBoard, found: project !== undefined };
}

/** Searches upward to the top of the checkout, so that all worktrees of a repository come to the same board. */
function searchRepository(checkout: Checkout, start: string): string | undefined {
  const { top, main, commonDirectory } = checkout;
  const folders = foldersUpFrom(start).filter((folder) => isInside(top, folder));
  // A board that was made when no main checkout was known lies in the git folder.
  const homes = commonDirectory === path.join(main, ".git") ? [main] : [main, commonDirectory];

  for (const folder of folders) {
    const shared = homes.map((home) => samePlaceIn(home, checkout, folder)).find(holdsBoard);
    if (shared) return shared;
    if (top !== main && holdsBoard(folder)) return isInUse(folder) ? folder : (copyInUse(checkout, folder) ?? folder);
  }

  const superproject = superprojectOf(checkout);
  return superproject && searchRepository(superproject, samePlaceIn(main, checkout, start));
}

/** With a tracked board and a bare repository, each worktree has a copy. All use the one that was first written to. */
function copyInUse(checkout: Checkout, folder: string): string | undefined {
  return linkedWorktrees(checkout)
    .map((worktree) => samePlaceIn(worktree, checkout, folder))
    .find((project) => isInUse(project) && holdsBoard(project));
}

function isInUse(project: string): boolean {
  return bestEffort(() => disk.stat(`${project}/${BOARD_DIRECTORY}/${JOURNAL}`)) !== undefined;
}

function samePlaceIn(otherTop: string, { top }: Checkout, folder: string): string {
  return otherTop === top ? folder : path.join(otherTop, path.relative(top, folder));
}

/** Why there is no board here. It advises `init` only where that would not make a project's second board. */
export function noBoard({ project, checkout }: Pick<Location, "project" | "checkout">): WarlockError {
  const refusal = (fact: string, advice: string): WarlockError => new WarlockError(ErrorCode.noBoard, fact, {}, advice);
  if (checkout?.isCutOff) {
    return refusal(
      `No board found: the repository of the worktree ${checkout.top} is no longer at ${checkout.commonDirectory}.`,
      "Run `git worktree repair` in the main checkout, or name the project with --root.",
    );
  }

  if (checkout && hasLostMainCheckout(checkout)) {
    return refusal(
      `No board found: the main checkout of the worktree ${checkout.top} has moved.`,
      "Run `board status` once in the main checkout, or name the project with --root.",
    );
  }

  const fact = `No board found for ${project}.`;
  if (bestEffort(() => disk.stat(`${project}/${BOARD_DIRECTORY}/${CURSORS}/.git`))) {
    return refusal(
      `${fact} It had a tracked board, which is not in the commit that is checked out.`,
      "Check out or merge a branch that has it. To start a new one, run `board init`.",
    );
  }
  const outer = foldersUpFrom(path.dirname(project)).find((above) =>
    bestEffort(() => disk.stat(`${above}/${BOARD_DIRECTORY}/${BOARD_FILE}`)),
  );
  if (!outer) return refusal(fact, "Run `board init` to make one.");
  return refusal(fact, `To share the board of ${outer}, set WARLOCK_BOARD_ROOT to that. Otherwise run \`board init\`.`);
}

export function holdsBoard(project: string): boolean {
  try {
    return disk.stat(`${project}/${BOARD_DIRECTORY}/${BOARD_FILE}`) !== undefined;
  } catch (error) {
    if (errnoOf(error) === "ENOTDIR") return false;
    // Searching on would use another board, or make a second one.
    throw inaccessible(path.join(project, BOARD_DIRECTORY), error);
  }
}

function namedProject(named: string): string {
  const project = existingFolder(named);
  const source = "--root or WARLOCK_BOARD_ROOT";
  if (!project) {
    throw new WarlockError(ErrorCode.noBoard, `No board: ${source} names ${named}, which is not a folder.`);
  }
  if (isBoardFolder(project)) {
    throw badArgument(`${source} names the project, not its board: use ${path.resolve(project, "../..")}.`);
  }
  return project;
}

function existingFolder(folder: string): string | undefined {
  try {
    const real = disk.realPath(folder);
    return disk.stat(real)?.isDirectory() ? real : undefined;
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    throw inaccessible(folder, error);
  }
}

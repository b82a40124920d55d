import path from "node:path";
import { badArgument, ErrorCode, errnoOf, WarlockError } from "../../errors";
import { disk } from "../disk/disk";
import { inaccessible } from "../disk/failures";
import { type Checkout, findCheckout, foldersUpFrom, isInside } from "./checkout";

export const BOARD_DIRECTORY = ".warlock/board";
export const MARKER = "board.json";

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
  const inMainCheckout = (folder: string): string =>
    checkout && checkout.main !== checkout.top ? path.join(checkout.main, path.relative(checkout.top, folder)) : folder;
  const project = foldersUpFrom(cwd)
    .filter((folder) => !checkout || isInside(checkout.top, folder))
    .flatMap((folder) => [inMainCheckout(folder), folder])
    .find(holdsBoard);
  return { cwd, checkout, project: project ?? inMainCheckout(cwd), found: project !== undefined };
}

export function holdsBoard(project: string): boolean {
  try {
    return disk.stat(`${project}/${BOARD_DIRECTORY}/${MARKER}`) !== undefined;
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
  if (project.endsWith(path.normalize(`/${BOARD_DIRECTORY}`))) {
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

import path from "node:path";
import { Warnings } from "../../advice";
import { ErrorCode, errnoOf, WarlockError } from "../../errors";
import { bestEffort, disk, LARGEST_FILE } from "../disk/disk";
import { damaged, inaccessible } from "../disk/failures";
import { parseJsonFile } from "../disk/json-file";
import { decodeText } from "../disk/text";
import { type BoardFile, boardFileSchema } from "./board-file-format";
import { isInside } from "./checkout";
import { protectFromGit } from "./git-protection";
import { BOARD_DIRECTORY, BOARD_FILE } from "./layout";
import { type Location, locateBoard, noBoard, type Whereabouts } from "./locate";

export const SCHEMA_VERSION = 1;

/** Where one call finds its board, and what it has noticed on the way. Open one for each call. */
export interface Board extends Omit<Location, "found"> {
  /** The board folder, absolute. */
  directory: string;
  /** The board folder relative to `cwd`, with `/`. */
  shownDirectory: string;
  /** The board is committed with the code, as `board.json` said when it was last read. */
  tracked: boolean;
  warnings: Warnings;
}

export function openBoard(whereabouts: Whereabouts = {}): Board {
  return openBoardAt(locateBoard(whereabouts));
}

export function openBoardAt(location: Location): Board {
  if (!location.found) throw noBoard(location);
  const board = boardAt(location);
  readBoardFile(board);

  // At every call, since the board may be older than its repository, or than this release.
  protectFromGit(board);
  if (board.tracked && board.checkout?.isCutOff && isInside(board.checkout.top, board.project)) {
    const fact = "This worktree has lost its repository, so it uses its own copy of the board.";
    board.warnings.add(fact, "Run `git worktree repair` in the main checkout.");
  }
  return board;
}

/** The board at a location, unread: it may be damaged, or not be there yet. */
export function boardAt({ cwd, checkout, project }: Location): Board {
  const directory = path.join(project, BOARD_DIRECTORY);
  const shownDirectory =
    cwd === project ? BOARD_DIRECTORY : path.relative(cwd, directory).replaceAll(path.sep, "/") || ".";
  return { cwd, checkout, project, directory, shownDirectory, tracked: false, warnings: new Warnings() };
}

/** Throws unless the board is there, in a format that this release reads. */
export function readBoardFile(board: Board): BoardFile {
  const file = shownPath(board, BOARD_FILE);
  const text = readText(board, BOARD_FILE);
  if (text === undefined) throw noBoard(board);

  const content = parseJsonFile(file, text, boardFileSchema);
  board.tracked = content.tracked === true;
  if (content.schemaVersion === SCHEMA_VERSION) return content;
  throw new WarlockError(
    ErrorCode.damaged,
    `${file} has schemaVersion ${content.schemaVersion}, and this release reads only ${SCHEMA_VERSION}. Install a newer release of warlock-board.`,
  );
}

/** A path inside the board, as the user would type it. */
export function shownPath(board: Board, file: string): string {
  return `${board.shownDirectory}/${file}`;
}

/** The text of a file inside the board, or `undefined` when there is none. */
export function readText(board: Board, file: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = disk.read(`${board.directory}/${file}`);
  } catch (error) {
    if (errnoOf(error) === "ENOENT" && bestEffort(() => disk.stat(`${board.directory}/${file}`))?.isSymbolicLink()) {
      throw damaged(shownPath(board, file), "is a link to nothing");
    }
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    if (errnoOf(error) === "EISDIR") throw damaged(shownPath(board, file), "is a folder, not a file");
    throw inaccessible(board.directory, error);
  }
  if (bytes.length > LARGEST_FILE) throw damaged(shownPath(board, file), "is over the limit of 256 MiB");
  const text = decodeText(bytes);
  if (text === undefined) throw damaged(shownPath(board, file), "is not UTF-8 or UTF-16 text");
  return text;
}

import path from "node:path";
import { Warnings } from "../../advice";
import { ErrorCode, errnoOf, WarlockError } from "../../errors";
import { bestEffort, disk, LARGEST_FILE } from "../disk/disk";
import { damaged, inaccessible } from "../disk/failures";
import { parseJsonFile } from "../disk/json-file";
import { decodeText } from "../disk/text";
import { BOARD_DIRECTORY, type Location, locateBoard, MARKER, type Whereabouts } from "./locate";
import { type Marker, markerSchema } from "./marker-format";

export const SCHEMA_VERSION = 1;

/** Where one call finds its board, and what it has noticed on the way. Open one for each call. */
export interface Board extends Omit<Location, "found"> {
  /** The board folder, absolute. */
  directory: string;
  /** The board folder relative to `cwd`, with `/`. */
  shownDirectory: string;
  warnings: Warnings;
}

export function openBoard(whereabouts: Whereabouts = {}): Board {
  const location = locateBoard(whereabouts);
  if (!location.found) throw noBoard(location.project);
  const board = boardAt(location);
  readMarker(board);
  return board;
}

export function boardAt({ cwd, checkout, project }: Location): Board {
  const directory = path.join(project, BOARD_DIRECTORY);
  const shownDirectory = path.relative(cwd, directory).replaceAll(path.sep, "/") || ".";
  return { cwd, checkout, project, directory, shownDirectory, warnings: new Warnings() };
}

export function readMarker(board: Board): Marker {
  const file = shownPath(board, MARKER);
  const text = readText(board, MARKER);
  if (text === undefined) throw noBoard(board.project);
  const marker = parseJsonFile(file, text, markerSchema);
  if (marker.schemaVersion === SCHEMA_VERSION) return marker;
  throw new WarlockError(
    ErrorCode.damaged,
    `${file} has schemaVersion ${marker.schemaVersion}, and this release reads only ${SCHEMA_VERSION}. Install a newer release of warlock-board.`,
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

function noBoard(project: string): WarlockError {
  return new WarlockError(ErrorCode.noBoard, `No board found for ${project}. Run \`board init\` to make one.`);
}

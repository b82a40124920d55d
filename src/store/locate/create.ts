import path from "node:path";
import { errnoOf } from "../../errors";
import { disk, ignoring, makeFolders } from "../disk/disk";
import { inaccessible } from "../disk/failures";
import { unracedFiles } from "../disk/replace";
import { formatJson } from "../disk/text";
import { ITEMS } from "../items/item-files";
import { JOURNAL, STAGING } from "../journal/journal";
import { CURSORS } from "../mail/inbox-files";
import { type Board, boardAt, readMarker, SCHEMA_VERSION } from "./board";
import { foldersUpFrom } from "./checkout";
import { Gitignore } from "./gitignore";
import { holdsBoard, locateBoard, MARKER, type Whereabouts } from "./locate";
import type { Marker } from "./marker-format";

/** `.local/` folders hold logs, heartbeats and counters, at any depth. */
const MACHINE_STATE = `# This machine's own state; the rest of the board is committed.\n/${JOURNAL}/\n/${CURSORS}/\n.local/\n`;

export interface Creation {
  board: Board;
  created: boolean;
  gitignoreUpdated: boolean;
  tracked: boolean;
}

/** Makes the board, or completes the one that is found. The marker comes last, so a crash leaves no half board. */
export function createBoard(whereabouts: Whereabouts, createdAt: string, track: boolean): Creation {
  const location = locateBoard(whereabouts);
  const board = boardAt(location);
  const existing = location.found ? readMarker(board) : undefined;
  const tracked = track || existing?.tracked === true;
  try {
    const gitignore = new Gitignore(board.project);
    for (const folder of foldersUpFrom(board.directory).reverse()) {
      if (!disk.stat(folder)) ignoring("EEXIST", () => disk.makeFolder(folder));
    }
    for (const folder of [ITEMS.folder, CURSORS, STAGING]) makeFolders(board.directory, folder);
    const gitignoreUpdated = tracked ? track && admit(board, gitignore) : ignore(board, gitignore);
    // Once the marker shows, others commit to this board, and their syncs reach no higher than its own folder.
    for (const folder of [board.directory, path.dirname(board.directory), board.project]) disk.syncFolder(folder);
    if (!existing || (track && !existing.tracked)) {
      writeMarker(board, {
        ...(existing ?? { schemaVersion: SCHEMA_VERSION, createdAt }),
        ...(tracked && { tracked }),
      });
    }
    return { board, created: !existing, gitignoreUpdated, tracked };
  } catch (error) {
    throw inaccessible(board.project, error, false, "The set-up is not complete; running it again is safe.");
  }
}

function writeMarker(board: Board, marker: Marker): void {
  try {
    unracedFiles.replace(`${board.directory}/${MARKER}`, formatJson(marker));
  } catch (error) {
    // An `init` with the same pid, in another sandbox, has renamed the temporary file that both wrote.
    if (errnoOf(error) !== "ENOENT" || !holdsBoard(board.project)) throw error;
  }
  disk.syncFolder(board.directory);
}

function ignore(board: Board, gitignore: Gitignore): boolean {
  if (!gitignore.isReadByGit) {
    unracedFiles.replace(`${board.directory}/.gitignore`, "*\n");
    board.warnings.add(
      "Git cannot read .gitignore, which is UTF-16; save it as UTF-8. The board has its own and stays ignored.",
    );
  }
  return gitignore.ignoreBoard();
}

function admit(board: Board, gitignore: Gitignore): boolean {
  unracedFiles.replace(`${board.directory}/.gitignore`, MACHINE_STATE);
  return gitignore.admitBoard();
}

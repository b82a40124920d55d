import path from "node:path";
import { errnoOf } from "../../errors";
import { disk, ignoring, makeFolders } from "../disk/disk";
import { inaccessible } from "../disk/failures";
import { unracedFiles } from "../disk/replace";
import { formatJson } from "../disk/text";
import { ITEMS } from "../items/item-files";
import { type Board, boardAt, readBoardFile, SCHEMA_VERSION } from "./board";
import type { BoardFile } from "./board-file-format";
import { foldersUpFrom, hasLostMainCheckout } from "./checkout";
import { protectFromGit } from "./git-protection";
import { Gitignore } from "./gitignore";
import { BOARD_FILE, CURSORS, JOURNAL, STAGING } from "./layout";
import { holdsBoard, locateBoard, noBoard, type Whereabouts } from "./locate";

const TRACKED_GITIGNORE = `# This machine's own state; the rest of the board is committed.\n/${JOURNAL}/\n/${CURSORS}/\n.local/\n`;

export interface Creation {
  board: Board;
  created: boolean;
  gitignoreUpdated: boolean;
  tracked: boolean;
}

/** Makes the board, or completes the one that is found. `board.json` comes last, so a crash leaves no half board. */
export function createBoard(whereabouts: Whereabouts, createdAt: string, track: boolean): Creation {
  const location = locateBoard(whereabouts);
  const { checkout } = location;
  const mayBeElsewhere = checkout && (checkout.isCutOff || hasLostMainCheckout(checkout));
  if (!location.found && mayBeElsewhere && whereabouts.root === undefined) throw noBoard(location);
  const board = boardAt(location);
  const existing = location.found ? readBoardFile(board) : undefined;
  const tracked = track || board.tracked;

  try {
    const gitignore = new Gitignore(board.project);
    for (const folder of foldersUpFrom(board.directory).reverse()) {
      if (!disk.stat(folder)) ignoring("EEXIST", () => disk.makeFolder(folder));
    }
    for (const folder of [ITEMS.folder, CURSORS, STAGING]) makeFolders(board.directory, folder);
    const gitignoreUpdated = tracked ? track && admit(board, gitignore) : ignore(board, gitignore);

    // Once `board.json` shows, others write to this board, and their syncs reach no higher than its own folder.
    for (const folder of [board.directory, path.dirname(board.directory), board.project]) disk.syncFolder(folder);
    if (!existing || tracked !== board.tracked) {
      writeBoardFile(board, {
        ...(existing ?? { schemaVersion: SCHEMA_VERSION, createdAt }),
        ...(tracked && { tracked }),
      });
    }

    board.tracked = tracked;
    const exposure = protectFromGit(board, !existing);
    if (exposure) board.warnings.add(`The board ${exposure.problem}.`, exposure.remedy);
    return { board, created: !existing, gitignoreUpdated, tracked };
  } catch (error) {
    throw inaccessible(board.project, error, false, "The set-up is not complete; running it again is safe.");
  }
}

function writeBoardFile(board: Board, content: BoardFile): void {
  try {
    unracedFiles.replace(`${board.directory}/${BOARD_FILE}`, formatJson(content));
  } catch (error) {
    // An `init` with the same pid, in another sandbox, has renamed the temporary file that both wrote.
    if (errnoOf(error) !== "ENOENT" || !holdsBoard(board.project)) throw error;
  }
  disk.syncFolder(board.directory);
}

function ignore(board: Board, gitignore: Gitignore): boolean {
  if (!gitignore.isReadByGit) {
    board.warnings.add(
      "Git cannot read .gitignore, which is UTF-16; save it as UTF-8. The board stays ignored by .git/info/exclude.",
    );
  }
  return gitignore.ignoreBoard();
}

function admit(board: Board, gitignore: Gitignore): boolean {
  unracedFiles.replace(`${board.directory}/.gitignore`, TRACKED_GITIGNORE);
  return gitignore.admitBoard();
}

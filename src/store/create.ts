import fs from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Board, boardAt, readMarker, SCHEMA_VERSION } from "./board";
import { disk, makeFolders } from "./disk";
import { inaccessible } from "./failures";
import { Gitignore } from "./gitignore";
import { CURSORS } from "./inbox-files";
import { ITEMS } from "./item-files";
import { JOURNAL, STAGING } from "./journal";
import { locateBoard, MARKER, type Whereabouts } from "./locate";
import { formatJson } from "./text";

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
    fs.mkdirSync(board.directory, { recursive: true });
    for (const folder of [ITEMS.folder, CURSORS, STAGING]) makeFolders(board.directory, folder);
    const gitignoreUpdated = tracked ? track && admit(board, gitignore) : ignore(board, gitignore);
    if (!existing || (track && !existing.tracked)) {
      const marker = { ...(existing ?? { schemaVersion: SCHEMA_VERSION, createdAt }), ...(tracked && { tracked }) };
      writeFileAtomic.sync(`${board.directory}/${MARKER}`, formatJson(marker));
    }
    for (const folder of [board.directory, path.dirname(board.directory), board.project]) disk.syncFolder(folder);
    return { board, created: !existing, gitignoreUpdated, tracked };
  } catch (error) {
    throw inaccessible(board.project, error, false);
  }
}

function ignore(board: Board, gitignore: Gitignore): boolean {
  if (!gitignore.isReadByGit) {
    writeFileAtomic.sync(`${board.directory}/.gitignore`, "*\n");
    board.warnings.add(
      "Git cannot read .gitignore, which is UTF-16; save it as UTF-8. The board has its own and stays ignored.",
    );
  }
  return gitignore.ignoreBoard();
}

function admit(board: Board, gitignore: Gitignore): boolean {
  writeFileAtomic.sync(`${board.directory}/.gitignore`, MACHINE_STATE);
  return gitignore.admitBoard();
}

import path from "node:path";
import { disk, ignoring } from "../disk/disk";
import { damaged } from "../disk/failures";
import { type Board, shownPath } from "../locate/board";
import { isInside } from "../locate/checkout";

/** Throws unless each file could be renamed into place, inside the board. Makes nothing. */
export function checkTargets(board: Board, files: string[]): void {
  const root = disk.realPath(board.directory);
  for (const folder of new Set(files.map((file) => nearestExistingFolder(board, file)))) {
    const real = disk.realPath(`${board.directory}/${folder}`);
    if (!isInside(root, real)) throw damaged(shownPath(board, folder), "is a link that leads out of the board");
    if (!disk.stat(real)?.isDirectory()) throw damaged(shownPath(board, folder), "is a file, not a folder");
    disk.checkWritable(real);
  }
  for (const file of files) {
    const isFolder = disk.stat(`${board.directory}/${file}`)?.isDirectory();
    if (isFolder) throw damaged(shownPath(board, file), "is a folder, not a file");
  }
}

/** Every folder between a file and the board's own, which is ".". Nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

function nearestExistingFolder(board: Board, file: string): string {
  return (
    foldersAbove(file).find((folder) => ignoring("ENOTDIR", () => disk.stat(`${board.directory}/${folder}`))) ?? "."
  );
}

import fs from "node:fs";
import type { Board } from "../locate/board";
import { bestEffort, disk } from "./disk";

/**
 * Reports the names that change in one board folder, whoever changes them. It uses `fs.watch` itself, since
 * chokidar would scan and track every file. Events may fail or never come, so its users poll as well.
 */
export class FolderWatch {
  private readonly path: string;
  private readonly listener: fs.WatchListener<string>;
  private watcher: fs.FSWatcher | undefined;
  private watched = "";

  constructor(board: Board, folder: string, listener: fs.WatchListener<string>) {
    this.path = `${board.directory}/${folder}`;
    this.listener = listener;
  }

  /** Starts to watch, and starts again if the folder has been replaced, as `git checkout` does. */
  renew(): void {
    const stats = bestEffort(() => disk.stat(this.path));
    const identity = stats ? `${stats.ino} ${stats.birthtimeMs}` : "";
    if (identity === this.watched) return;
    this.close();
    this.watched = identity;
    this.watcher = bestEffort(() => fs.watch(this.path, this.listener).on("error", () => {}));
  }

  close(): void {
    this.watcher?.close();
  }
}

/** Differs after any write to a board file or folder. 0 if it is missing. */
export function stampOf(board: Board, file: string): number {
  const stats = bestEffort(() => disk.stat(`${board.directory}/${file}`));
  return stats ? stats.ctimeMs + stats.size + stats.ino : 0;
}

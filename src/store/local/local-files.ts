import fs from "node:fs";
import path from "node:path";
import { errnoOf } from "../../errors";
import { bestEffort, disk, makeFolders, randomName } from "../disk/disk";
import { sleep } from "../disk/sleep";
import type { Board } from "../locate/board";

const RENAME_TRIES = 20;
const IN_USE = ["EPERM", "EACCES", "EBUSY"];

/** Logs, heartbeats and counters. They bypass the journal, are never tracked, and hold nothing that the board needs. */
export class LocalFile {
  readonly path: string;
  private readonly board: Board;
  private readonly folder: string;

  /** `parent` is the board folder that the file belongs to, such as `runs/3`. */
  constructor(board: Board, name: string, parent = ".") {
    this.board = board;
    this.folder = parent === "." ? ".local" : `${parent}/.local`;
    this.path = path.join(board.directory, this.folder, name);
  }

  read(): string | undefined {
    // Most that a hook asks for are not there, and a failed read costs ten times as much as a `stat`.
    return bestEffort(() => disk.stat(this.path) && disk.read(this.path).toString());
  }

  /** Whole or not at all, whoever else writes it. */
  replace(text: string): void {
    renameOver(this.writePartial(text), this.path);
  }

  /** Makes the file, whole, unless it exists. Of several that try at once, one gets true. */
  create(text: string): boolean {
    const partial = this.writePartial(text);
    try {
      disk.link(partial, this.path);
      return true;
    } catch (error) {
      if (errnoOf(error) === "EEXIST") return false;
      throw error;
    } finally {
      disk.remove(partial);
    }
  }

  /** A descriptor that appends, for a child's output. The caller closes it. */
  openForAppending(): number {
    makeFolders(this.board.directory, this.folder);
    return fs.openSync(this.path, "a");
  }

  modifiedMs(): number | undefined {
    return bestEffort(() => disk.stat(this.path))?.mtimeMs;
  }

  remove(): void {
    bestEffort(() => disk.remove(this.path));
  }

  private writePartial(text: string): string {
    makeFolders(this.board.directory, this.folder);
    const partial = `${this.path}.${randomName()}`;
    disk.createExclusively(partial, text);
    return partial;
  }
}

/** The names of the local files that belong to `parent`. */
export function listLocalFiles(board: Board, parent = "."): string[] {
  return bestEffort(() => disk.list(path.join(board.directory, parent, ".local"))) ?? [];
}

/** Windows refuses to replace a file while a reader or a virus scanner has it open, which lasts only a moment. */
function renameOver(partial: string, file: string): void {
  for (let tries = 1; ; tries++) {
    try {
      disk.rename(partial, file);
      return;
    } catch (error) {
      if (process.platform === "win32" && IN_USE.includes(errnoOf(error) ?? "") && tries < RENAME_TRIES) {
        sleep(5 * tries);
        continue;
      }
      bestEffort(() => disk.remove(partial));
      throw error;
    }
  }
}

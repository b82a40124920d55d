import fs from "node:fs";
import { errnoOf } from "../../errors";
import { readUpTo } from "./text";

/** Far above any file the board writes; it stops a link to an endless device. */
export const LARGEST_FILE = 256 * 1024 * 1024;

/**
 * Every file operation of the store. Tests replace these members to stop a change
 * at each operation, so each is a single step that happens or throws.
 */
export const disk = {
  stat(path: string): fs.Stats | undefined {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  },
  list(folder: string): string[] {
    return fs.readdirSync(folder);
  },
  /** The bytes are valid until the next read. Non-blocking, so that a named pipe cannot hang a reader. */
  read(path: string): Buffer {
    const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      return readUpTo(file, LARGEST_FILE, true);
    } finally {
      fs.closeSync(file);
    }
  },
  realPath(path: string): string {
    return fs.realpathSync.native(path);
  },
  checkWritable(path: string): void {
    fs.accessSync(path, fs.constants.W_OK);
  },
  makeFolder(folder: string): void {
    fs.mkdirSync(folder);
  },
  createExclusively(path: string, content: string | Buffer): void {
    fs.writeFileSync(path, content, { flag: "wx" });
  },
  append(path: string, content: string | Buffer): void {
    fs.writeFileSync(path, content, { flag: "a" });
  },
  syncFile(path: string): void {
    sync(path, "r+");
  },
  /** Windows cannot sync a folder, so there the board is safe from kills but not from power cuts. */
  syncFolder(folder: string): void {
    if (process.platform !== "win32") sync(folder, "r");
  },
  link(from: string, to: string): void {
    fs.linkSync(from, to);
  },
  rename(from: string, to: string): void {
    fs.renameSync(from, to);
  },
  empty(path: string): void {
    fs.truncateSync(path);
  },
  remove(path: string): void {
    fs.unlinkSync(path);
  },
  removeFolder(folder: string): void {
    fs.rmdirSync(folder);
  },
  setModified(path: string, timeMs: number): void {
    fs.utimesSync(path, timeMs / 1000, timeMs / 1000);
  },
};

function sync(path: string, flags: string): void {
  const file = fs.openSync(path, flags);
  try {
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** Runs a file operation for which one error code is an expected answer. */
export function ignoring<T>(errno: string, operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errnoOf(error) !== errno) throw error;
    return undefined;
  }
}

/** Runs housekeeping on which no guarantee rests. */
export function bestEffort<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errnoOf(error) === undefined) throw error;
    return undefined;
  }
}

/** Makes each missing folder of `folder` below `root`, but never `root`: a deleted board stays deleted. */
export function makeFolders(root: string, folder: string): void {
  let path = root;
  for (const name of folder.split("/")) {
    path += `/${name}`;
    if (!disk.stat(path)) ignoring("EEXIST", () => disk.makeFolder(path));
  }
}

/** Replaces a file whole or not at all, whoever else writes it. A power cut may undo it, since nothing is synced. */
export function replaceFile(path: string, content: string | Buffer): void {
  const partial = `${path}.${randomName()}`;
  try {
    disk.createExclusively(partial, content);
    disk.rename(partial, path);
  } catch (error) {
    bestEffort(() => disk.remove(partial));
    throw error;
  }
}

export function randomName(): string {
  return Math.random().toString(36).slice(2);
}

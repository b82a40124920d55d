import fs from "node:fs";
import path from "node:path";
import { badArgument, errnoOf, messageOf, quoted } from "../../errors";
import { sizeInWords } from "../../fields/limits";
import { decodeText, readUpTo } from "../../store/disk/text";
import type { Board } from "../../store/locate/board";
import { isInside } from "../../store/locate/checkout";

const STDIN = 0;

interface Source {
  /** The flag or argument, for error messages. */
  name: string;
  limit: number;
  board: Board;
}

/** The text that a value stands for: itself, `@file`, or stdin for `-` and `@-`. `@@` is a literal `@`. */
export function readLongText(value: string, source: Source): string {
  if (value === "-" || value === "@-") {
    const text = readWhole(STDIN, "stdin", source);
    if (text.trim() === "")
      throw badArgument(`${source.name} was to come from stdin, which is empty. Pipe the text in, or use @file.`);
    return text;
  }
  if (!value.startsWith("@")) return value;
  if (value.startsWith("@@")) return value.slice(1);
  const given = value.slice(1);
  const file = open(given, source);
  try {
    return readWhole(file, given, source);
  } finally {
    fs.closeSync(file);
  }
}

function open(given: string, { name, board }: Source): number {
  const { cwd, checkout, project } = board;
  // Never another worktree: its file of the same name is another agent's.
  const roots = [project, checkout?.top ?? cwd].filter(
    (root) => isInside(root, cwd) && isInside(checkout?.top ?? root, root),
  );
  const folders = [...new Set([cwd, ...roots])];
  for (const folder of folders) {
    try {
      return fs.openSync(path.resolve(folder, given), "r");
    } catch (error) {
      if (errnoOf(error) !== "ENOENT" && errnoOf(error) !== "ENAMETOOLONG")
        throw badArgument(`${name}: cannot read ${given}: ${messageOf(error)}`);
    }
  }
  throw badArgument(
    `${name}: there is no file ${quoted(given)} in ${folders.join(" or ")}. For text that starts with @, type @@.`,
  );
}

function readWhole(file: number, origin: string, { name, limit }: Source): string {
  let bytes: Buffer;
  try {
    bytes = readUpTo(file, limit);
  } catch (error) {
    throw badArgument(`${name}: cannot read ${origin}: ${messageOf(error)}`);
  }
  if (bytes.length > limit)
    throw badArgument(
      `${name}: ${origin} is over the limit of ${sizeInWords(limit)}. Give its path instead of its content.`,
    );
  const text = decodeText(bytes);
  // NUL is valid UTF-8, but here it means a binary file, or UTF-16 without its mark.
  if (text === undefined || text.includes("\0")) {
    throw badArgument(`${name}: ${origin} is neither UTF-8 nor UTF-16 with a byte-order mark. Save it as UTF-8.`);
  }
  return text;
}

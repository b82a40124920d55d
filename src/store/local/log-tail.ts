import fs from "node:fs";
import { bestEffort } from "../disk/disk";
import type { LocalFile } from "./local-files";

const MOST_BYTES = 16 * 1024;

/** A log's last lines, however large it has grown. Empty when there is no log. */
export function tailOf(log: LocalFile, lines = 80): string {
  const file = bestEffort(() => fs.openSync(log.path, "r"));
  if (file === undefined) return "";
  try {
    const bytes = Buffer.alloc(MOST_BYTES);
    const length = fs.readSync(file, bytes, 0, MOST_BYTES, Math.max(0, fs.fstatSync(file).size - MOST_BYTES));
    const text = process.getBuiltinModule("node:util").stripVTControlCharacters(bytes.toString("utf8", 0, length));
    return text.trimEnd().split(/\r?\n/).slice(-lines).join("\n");
  } finally {
    fs.closeSync(file);
  }
}

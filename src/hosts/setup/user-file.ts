import fs from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { bestEffort } from "../../store/disk/disk";
import { decodeText, encodingOf } from "../../store/disk/text";
import { isInside } from "../../store/locate/checkout";
import { resolveLinks } from "../paths";

const BOM = "\ufeff";
const LARGEST_FILE_MIB = 4;

/** Why a file cannot be changed safely. The message follows the file's name. */
export class LeftAlone extends Error {}

export type FileChange = "created" | "updated" | "deleted" | "unchanged";

/** Passes a file's text through `edit`. A missing file counts as empty text, and a file that `edit` empties is deleted. */
export function editUserFile(root: string, name: string, edit: (text: string) => string, dryRun: boolean): FileChange {
  const file = path.join(root, name);
  const target = resolveLinks(file);
  const existing = readUserFile(target);
  const text = existing?.text ?? "";
  const edited = edit(text);
  if (edited === text) return "unchanged";
  if (!isInside(root, target)) throw new LeftAlone(`is a link to ${target}, outside the project`);

  // Deleting a link's target would leave the link dangling.
  if (edited === "" && target === file) {
    if (!dryRun) removeWithFolder(root, file);
    return "deleted";
  }

  if (!dryRun) {
    fs.mkdirSync(path.dirname(target), { recursive: true });
    writeFileAtomic.sync(target, (existing?.bom ?? "") + edited);
  }
  return existing ? "updated" : "created";
}

export function lineEndOf(text: string): string {
  return text.match(/\r\n?|\n/)?.[0] ?? "\n";
}

function readUserFile(file: string): { text: string; bom: string } | undefined {
  const entry = fs.statSync(file, { throwIfNoEntry: false });
  if (!entry) return undefined;
  if (!entry.isFile()) throw new LeftAlone("is not a file");
  if (entry.size > LARGEST_FILE_MIB * 2 ** 20) throw new LeftAlone(`is over the limit of ${LARGEST_FILE_MIB} MiB`);

  const bytes = fs.readFileSync(file);
  const text = decodeText(bytes);
  if (text === undefined || text.includes("\0") || encodingOf(bytes) !== "utf-8")
    throw new LeftAlone("is not UTF-8, which is what agent hosts read: save it as UTF-8");
  return { text, bom: bytes.toString("utf8", 0, 3) === BOM ? BOM : "" };
}

function removeWithFolder(root: string, file: string): void {
  fs.rmSync(file);
  // Fails, as it should, if the folder holds anything else.
  if (path.dirname(file) !== root) bestEffort(() => fs.rmdirSync(path.dirname(file)));
}

import { ErrorCode, WarlockError } from "../../errors";
import { damaged } from "../disk/failures";
import { parseJsonFile } from "../disk/json-file";
import { formatJson } from "../disk/text";
import type { Change } from "../journal/change";
import type { Snapshot } from "../journal/snapshot";
import { filesNumbered, listNumbered, type NumberedFile, type Series, takeNumber } from "../series/numbering";
import { type BoardItem, completeItem, itemSchema } from "./item-format";

export const ITEMS: Series = { folder: "items", extension: ".json", fallbackSlug: "item" };

/** Every readable item by id. A damaged one becomes a warning. */
export function readItems(snapshot: Snapshot): BoardItem[] {
  return [...eachItem(snapshot)];
}

/** The same, reading each file only when it is asked for. */
export function* eachItem(snapshot: Snapshot): Generator<BoardItem> {
  let previous: NumberedFile | undefined;
  for (const entry of listNumbered(snapshot, ITEMS)) {
    if (previous?.number === entry.number) snapshot.warnOf(sharedNumber(snapshot, previous, entry));
    previous = entry;
    const item = snapshot.tolerating(() => readItemFile(snapshot, entry));
    if (item) yield item;
  }
}

export function findItem(snapshot: Snapshot, id: number): BoardItem | undefined {
  const entry = findItemFile(snapshot, id);
  return entry && readItemFile(snapshot, entry);
}

export function readItem(snapshot: Snapshot, id: number): BoardItem {
  const item = findItem(snapshot, id);
  if (!item) throw unknownItem(id);
  return item;
}

/** `undefined` if the file was deleted since it was listed. */
export function readItemFile(snapshot: Snapshot, { number, file }: NumberedFile): BoardItem | undefined {
  const text = snapshot.read(file);
  if (text === undefined) return undefined;
  const item = completeItem(parseJsonFile(snapshot.shown(file), text, itemSchema));
  if (item.id !== number) throw damaged(snapshot.shown(file), `holds the id ${item.id}, but its name says ${number}`);
  return item;
}

export function createItem(change: Change, fields: Omit<BoardItem, "id">): BoardItem {
  const { number, file } = takeNumber(change, ITEMS, fields.title);
  const item = { id: number, ...fields };
  change.write(file, formatJson(item));
  return item;
}

/** Replaces an item that this change has read. Its file keeps its name, whatever the title is now. */
export function writeItem(change: Change, item: BoardItem): BoardItem {
  const entry = findItemFile(change, item.id);
  if (!entry) throw unknownItem(item.id);
  change.write(entry.file, formatJson(item));
  return item;
}

export function sharedNumber(snapshot: Snapshot, first: NumberedFile, second: NumberedFile): WarlockError {
  return damaged(snapshot.shown(second.file), `has the same number as ${snapshot.shown(first.file)}`);
}

function findItemFile(snapshot: Snapshot, id: number): NumberedFile | undefined {
  const [first, second] = filesNumbered(snapshot, ITEMS, id);
  if (first && second) throw sharedNumber(snapshot, first, second);
  return first;
}

function unknownItem(id: number): WarlockError {
  return new WarlockError(
    ErrorCode.unknownItem,
    `There is no item ${id}.`,
    {},
    "Run `board status` to list the items.",
  );
}

import { compileSchema } from "../disk/json-file";
import type { Snapshot } from "../journal/snapshot";
import { eachItem, ITEMS } from "./item-files";
import { type BoardItem, itemSchema } from "./item-format";

const WORTH_COMPILING = 300;

/** `readItems` for the views of a whole board. It is apart so that other commands do not load zod's compiler. */
export function readAllItems(snapshot: Snapshot): BoardItem[] {
  return [...eachOfAllItems(snapshot)];
}

export function eachOfAllItems(snapshot: Snapshot): Iterable<BoardItem> {
  if (snapshot.list(ITEMS.folder).length >= WORTH_COMPILING) compileSchema(itemSchema);
  return eachItem(snapshot);
}

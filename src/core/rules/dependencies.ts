import { badArgument } from "../../errors";
import { findItem, ITEMS, readItem, readItemFile } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Snapshot } from "../../store/journal/snapshot";
import { listNumbered, type NumberedFile } from "../../store/series/numbering";

export type ItemLookup = (id: number) => BoardItem | undefined;

/** The items that `item` still waits for: not approved, gone, or with a run that has yet to end. */
export function unmetDependencies(item: BoardItem, lookUp: ItemLookup): number[] {
  return (item.after ?? []).filter((id) => {
    const dependency = lookUp(id);
    return dependency?.state !== "approved" || dependency.run !== undefined;
  });
}

/** Opens only the files of the items asked for. */
export function lookUpOn(snapshot: Snapshot): ItemLookup {
  const found = new Map<number, BoardItem | undefined>();
  let files: Map<number, NumberedFile | undefined> | undefined;
  return (id) => {
    files ??= filesByNumber(snapshot);
    const file = files.get(id);
    if (!found.has(id))
      found.set(
        id,
        snapshot.tolerating(() => (file ? readItemFile(snapshot, file) : findItem(snapshot, id))),
      );
    return found.get(id);
  };
}

export function lookUpAmong(items: BoardItem[]): ItemLookup {
  const byId = new Map(items.map((item) => [item.id, item]));
  return (id) => byId.get(id);
}

/** Refuses to let item `id` wait for `after`, if one of those is unknown or itself waits for `id`. */
export function checkDependencies(snapshot: Snapshot, id: number, after: number[]): void {
  for (const dependency of after) readItem(snapshot, dependency);
  const lookUp = lookUpOn(snapshot);
  const waiterOf = new Map(after.map((dependency) => [dependency, id]));
  // A Map visits the keys added while it is walked, which makes this a breadth-first search.
  for (const current of waiterOf.keys()) {
    if (current === id)
      throw badArgument(`That would make a cycle: ${cycleThrough(id, waiterOf)}. Leave one of these out.`);
    for (const next of lookUp(current)?.after ?? []) {
      if (!waiterOf.has(next)) waiterOf.set(next, current);
    }
  }
}

export function listIds(ids: number[]): string {
  return ids.map((id) => `#${id}`).join(", ");
}

/** A number that two files share has none, and `findItem` says why. */
function filesByNumber(snapshot: Snapshot): Map<number, NumberedFile | undefined> {
  const files = new Map<number, NumberedFile | undefined>();
  for (const file of listNumbered(snapshot, ITEMS)) files.set(file.number, files.has(file.number) ? undefined : file);
  return files;
}

function cycleThrough(id: number, waiterOf: Map<number, number>): string {
  const cycle = [id];
  do cycle.unshift(waiterOf.get(cycle[0] as number) as number);
  while (cycle[0] !== id);
  return cycle.map((member) => `#${member}`).join(" after ");
}

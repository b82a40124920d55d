import { badArgument } from "../../errors";
import { findItem, ITEMS, readItem, readItemFile } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Snapshot } from "../../store/journal/snapshot";
import { listNumbered, type NumberedFile } from "../../store/series/numbering";
import { isClosed } from "./history";
import { isFinished } from "./run-rules";

const FEW_ITEMS = 8;

export type ItemLookup = (id: number) => BoardItem | undefined;

/** The items that `item` still waits for. One whose file is gone is among them. */
export function unmetDependencies(item: BoardItem, lookUp: ItemLookup): number[] {
  return (item.after ?? []).filter((id) => {
    const dependency = lookUp(id);
    return dependency === undefined || !isFinished(dependency);
  });
}

/** Opens only the files of the items asked for. */
export function lookUpOn(snapshot: Snapshot): ItemLookup {
  const found = new Map<number, BoardItem | undefined>();
  let files: Map<number, NumberedFile | undefined> | undefined;
  return (id) => {
    // A search for each item of a long chain would go through the folder's names again and again.
    if (found.size >= FEW_ITEMS) files ??= filesByNumber(snapshot);
    const file = files?.get(id);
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

/** Refuses to wait for an item that is unknown, or closed and so never to be done. */
export function checkCanBeAwaited(snapshot: Snapshot, ids: number[]): void {
  const closed = ids.map((id) => readItem(snapshot, id)).find(isClosed);
  if (!closed) return;
  const original = closed.closed?.duplicateOf;
  throw badArgument(
    `Item ${closed.id} is closed${original ? `, as a duplicate of #${original}` : ""}. Name an open item.`,
  );
}

/** The cycle, in words, that would come of letting item `id` wait for `after`. */
export function cycleIfWaiting(id: number, after: number[], lookUp: ItemLookup): string | undefined {
  const waiterOf = new Map(after.map((dependency) => [dependency, id]));
  // A Map visits the keys added while it is walked, which makes this a breadth-first search.
  for (const current of waiterOf.keys()) {
    if (current === id) return cycleThrough(id, waiterOf);
    for (const next of lookUp(current)?.after ?? []) {
      if (!waiterOf.has(next)) waiterOf.set(next, current);
    }
  }
  return undefined;
}

export function listIds(ids: number[]): string {
  return ids.map((id) => `#${id}`).join(", ");
}

/** A number that two files share maps to `undefined`, so that the lookup asks `findItem`, which reports the clash. */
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

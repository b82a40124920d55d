import * as v from "valibot";
import { disk } from "../disk/disk";
import { damaged } from "../disk/failures";
import { parseJsonFile } from "../disk/json-file";
import { type Board, readText, shownPath } from "../locate/board";
import { JOURNAL, STAGING, TIMES } from "../locate/layout";

/** What one transaction does. Its slot holds this until the change is in place and synced, and is empty after. */
export interface Manifest {
  files: StagedFile[];
  /** `.seq` entries to create. */
  reservations: string[];
}

export interface StagedFile {
  /** A name in the staging folder that starts with the slot it aims at. */
  staged: string;
  final: string;
  /** The fingerprint of the text that the writer saw at `final`; null for a new file. */
  replaces: string | null;
}

export function slotFile(slot: number): string {
  return `${JOURNAL}/${slot}`;
}

export function slotExists(board: Board, slot: number): boolean {
  return disk.stat(`${board.directory}/${slotFile(slot)}`) !== undefined;
}

/** Slots are dense from 1, so a doubling search finds the newest without listing them. 0 means none. */
export function newestSlot(board: Board): number {
  let present = 0;
  let absent = 1;
  for (; slotExists(board, absent); absent *= 2) present = absent;
  while (absent - present > 1) {
    const middle = Math.floor((present + absent) / 2);
    if (slotExists(board, middle)) present = middle;
    else absent = middle;
  }
  return present;
}

/** With a hole, two writers could each take a different slot for the newest, and both win. */
export function refuseHoleAfter(board: Board, slot: number): void {
  for (let distance = 1; distance <= 1024; distance *= 2) {
    if (!slotExists(board, slot + 1 + distance)) continue;
    // Others may have written since the search; then the next slot exists too.
    if (slotExists(board, slot + 1)) return;
    throw damaged(shownPath(board, slotFile(slot + 1)), "is missing from the journal");
  }
}

/** Files in the journal get deleted, so a link there, as a cloned repository could bring, must not be followed. */
export function refuseForeignJournal(board: Board): void {
  for (const folder of [JOURNAL, STAGING, TIMES]) {
    if (disk.stat(`${board.directory}/${folder}`)?.isDirectory() !== false) continue;
    throw damaged(shownPath(board, folder), "is a link or a file, not a folder");
  }
}

export function isSlotFinished(board: Board, slot: number): boolean {
  return !disk.stat(`${board.directory}/${slotFile(slot)}`)?.size;
}

/** The slot's manifest, or `undefined` once it is finished. */
export function readManifest(board: Board, slot: number): Manifest | undefined {
  const file = slotFile(slot);
  if (slot === 0 || isSlotFinished(board, slot)) return undefined;
  try {
    return parseJsonFile(shownPath(board, file), readText(board, file) ?? "", manifestSchema);
  } catch (error) {
    // Another process may have emptied it during the read.
    if (isSlotFinished(board, slot)) return undefined;
    throw error;
  }
}

/** FNV-1a and the length. It only has to notice a hand edit, and node:crypto takes longer to load than a transaction takes. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}

// Built on demand: most commands meet only finished slots.
function manifestSchema(): v.GenericSchema<Manifest> {
  const insideBoard = v.pipe(v.string(), v.regex(/^[^./\\:][^/\\]*(\/(?!\.\.?(\/|$))[^/\\]+)*$/));
  return v.object({
    files: v.array(
      v.object({
        staged: v.pipe(v.string(), v.regex(/^\d+-[\w-]+$/)),
        final: insideBoard,
        replaces: v.nullable(v.string()),
      }),
    ),
    reservations: v.array(insideBoard),
  });
}

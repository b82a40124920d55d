import path from "node:path";
import { errnoOf } from "../../errors";
import { bestEffort, disk, ignoring, makeFolders, randomName } from "../disk/disk";
import { sleep } from "../disk/sleep";
import { decodeText } from "../disk/text";
import { renameAndNote } from "../index/listings";
import { type Board, shownPath } from "../locate/board";
import { JOURNAL, STAGING } from "../locate/layout";
import { fingerprint, type Manifest, type StagedFile, slotExists, slotFile } from "./journal";
import { checkTargets, foldersAbove } from "./targets";

export const CONFLICT_SUFFIX = ".conflict";
const RENAME_ATTEMPTS = 8;

/**
 * Puts the files of a transaction that has landed in place. Anyone may run this for anyone's slot, at any time and more than
 * once: a rename uses up its source, so a process that wakes late finds nothing left to do. The slot's own writer gives the
 * texts that it has `seen`, which are quicker to compare than their fingerprints.
 */
export function finishSlot(board: Board, slot: number, manifest: Manifest, seen?: Map<string, string>): void {
  for (const reservation of manifest.reservations) {
    makeFolders(board.directory, path.posix.dirname(reservation));
    ignoring("EEXIST", () => disk.createExclusively(`${board.directory}/${reservation}`, ""));
  }
  for (const file of manifest.files) {
    keepHandEdit(board, slot, file, seen?.get(file.final));
    // Whoever else finishes this slot, or has begun the next, may be renaming another file into the same folder.
    const isAlone = (): boolean =>
      !manifest.files.some((other) => other !== file && folderOf(other) === folderOf(file)) &&
      !slotExists(board, slot + 1);
    renameAndNote(board, file.final, () => renameIntoPlace(board, file), isAlone);
  }
  for (const folder of new Set(targetsOf(manifest).flatMap(foldersAbove))) {
    ignoring("ENOENT", () => disk.syncFolder(`${board.directory}/${folder}`));
  }
  // An empty slot tells every later command that all of the above is on disk.
  bestEffort(() => disk.empty(`${board.directory}/${slotFile(slot)}`));
  bestEffort(() => sweepStaging(board, slot));
}

/** Finishes a slot found on disk, whose paths this process did not choose. */
export function recoverSlot(board: Board, slot: number, manifest: Manifest): void {
  checkTargets(board, targetsOf(manifest));
  // Its writer may have died before syncing the slot. After a power cut, a renamed file must not be there without its slot.
  disk.syncFolder(`${board.directory}/${JOURNAL}`);
  finishSlot(board, slot, manifest);
}

export function targetsOf({ files, reservations }: Manifest): string[] {
  return [...files.map((file) => file.final), ...reservations];
}

export function stagedPath(board: Board, name: string): string {
  return `${board.directory}/${STAGING}/${name}`;
}

/** Only a file that aims at a finished slot can go: any other may belong to a paused writer that can still win. */
function sweepStaging(board: Board, finishedSlot: number): void {
  for (const name of disk.list(`${board.directory}/${STAGING}`)) {
    if (Number.parseInt(name, 10) <= finishedSlot) bestEffort(() => disk.remove(stagedPath(board, name)));
  }
}

function keepHandEdit(board: Board, slot: number, { staged, final, replaces }: StagedFile, seen?: string): void {
  const target = `${board.directory}/${final}`;
  const found = disk.stat(target) && ignoring("ENOENT", () => disk.read(target));
  if (!found) return;
  const text = decodeText(found) ?? "";
  if (text === seen || fingerprint(text) === replaces) return;

  const bytes = Buffer.from(found);
  // Checked after the read: if the staged file is gone, those bytes came from this transaction or a later one.
  if (!disk.stat(stagedPath(board, staged))) return;
  const first = target + CONFLICT_SUFFIX;
  const isTaken = disk.stat(first) && !disk.read(first).equals(bytes);
  const kept = `${final}${isTaken ? `.${slot}` : ""}${CONFLICT_SUFFIX}`;
  const copy = stagedPath(board, `${slot}-${randomName()}`);
  disk.createExclusively(copy, bytes);
  // ENOENT: another process finished the slot, kept the edit itself and swept this copy.
  ignoring("ENOENT", () => {
    disk.syncFile(copy);
    disk.rename(copy, `${board.directory}/${kept}`);
    disk.syncFolder(path.dirname(target));
  });
  board.warnings.add(conflictWarning(board, kept));
}

export function conflictWarning(board: Board, file: string): string {
  return `${shownPath(board, file)} keeps a hand edit that a command replaced. Copy back what you need, then delete it.`;
}

function folderOf({ final }: StagedFile): string {
  return path.posix.dirname(final);
}

/** False if the staged file is gone, as when another process has renamed it. */
function renameIntoPlace(board: Board, { staged, final }: StagedFile): boolean {
  for (let attempt = 1; ; attempt++) {
    try {
      disk.rename(stagedPath(board, staged), `${board.directory}/${final}`);
      return true;
    } catch (error) {
      const errno = errnoOf(error);
      if (errno === "ENOENT" && !disk.stat(stagedPath(board, staged))) {
        if (!disk.stat(`${board.directory}/${final}`))
          board.warnings.add(
            `${shownPath(board, final)} is lost: its change landed, then it was deleted from ${STAGING}/. Send or add it again.`,
          );
        return false;
      }
      if (attempt === RENAME_ATTEMPTS) throw error;
      if (errno === "ENOENT") makeFolders(board.directory, path.posix.dirname(final));
      // Windows gives these while another program has the target open.
      else if (errno === "EPERM" || errno === "EBUSY") sleep(2 ** attempt);
      else throw error;
    }
  }
}

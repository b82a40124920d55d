import { ErrorCode, errnoOf, messageOf, WarlockError } from "../../errors";
import { bestEffort, disk, makeFolders, randomName } from "../disk/disk";
import { inaccessible } from "../disk/failures";
import type { Board } from "../locate/board";
import { JOURNAL, STAGING, TIMES } from "../locate/layout";
import type { Change } from "./change";
import { finishSlot, stagedPath, targetsOf } from "./finish";
import { fingerprint, type Manifest, slotExists, slotFile } from "./journal";
import { forgetTimesBefore, noteTime } from "./latest-time";
import { checkTargets } from "./targets";

export const NO_HARD_LINKS = ["EPERM", "ENOTSUP", "EOPNOTSUPP", "ENOSYS"];
export const USE_LOCAL_DISK = "Keep the board on a local disk, and name it with WARLOCK_BOARD_ROOT.";

/**
 * Lands a change as the slot after the one it read, and returns false if another writer took that slot.
 * The change lands with the hard link: a crash before it leaves only staged files, and after it anyone can finish.
 */
export function publish(change: Change): boolean {
  const { board, timeMs } = change;
  const slot = change.slot + 1;
  const manifestName = `${slot}-${randomName()}`;
  const manifest = manifestOf(change, manifestName);
  const contents = new Map(manifest.files.map(({ staged, final }) => [staged, change.writes.get(final) as string]));
  contents.set(manifestName, JSON.stringify(manifest));
  const discard = (): false => {
    for (const name of contents.keys()) bestEffort(() => disk.remove(stagedPath(board, name)));
    return false;
  };
  try {
    checkTargets(board, targetsOf(manifest));
    stage(board, slot, contents, timeMs);
    // A later slot means that this one was taken, even if someone has deleted it since.
    if (slotExists(board, slot + 1)) return discard();
    linkSlot(board, manifestName, slot);
  } catch (error) {
    discard();
    // ENOENT: the winner has already swept these staged files.
    if (errnoOf(error) === "EEXIST" || (errnoOf(error) === "ENOENT" && slotExists(board, slot))) return false;
    throw error;
  }
  try {
    disk.syncFolder(`${board.directory}/${JOURNAL}`);
  } catch (error) {
    throw inaccessible(board.directory, error, true);
  }
  try {
    finishSlot(board, slot, manifest, change.seen);
  } catch (error) {
    change.warn(
      `The change landed, but its files are not all in place (${messageOf(error)}). The next command finishes it.`,
    );
  }

  if (timeMs !== undefined) bestEffort(() => forgetTimesBefore(board, timeMs));
  return true;
}

function manifestOf({ writes, seen, reservations }: Change, name: string): Manifest {
  // Items first, so that whoever finds a verdict's message finds its item moved.
  const finals = [...writes.keys()].sort((a, b) => Number(b.startsWith("items/")) - Number(a.startsWith("items/")));
  const files = finals.map((final, index) => {
    const replaced = seen.get(final);
    return { staged: `${name}-${index}`, final, replaces: replaced === undefined ? null : fingerprint(replaced) };
  });
  return { files, reservations };
}

function stage(board: Board, slot: number, contents: Map<string, string>, timeMs: number | undefined): void {
  makeFolders(board.directory, STAGING);
  for (const [name, text] of contents) disk.createExclusively(stagedPath(board, name), text);
  if (timeMs !== undefined) noteTime(board, timeMs);

  // Written first and synced after, so that the file system can flush them together.
  for (const name of contents.keys()) disk.syncFile(stagedPath(board, name));
  // Before the first slot, nothing has yet made the journal's own folders durable.
  const folders = [STAGING, ...(timeMs === undefined ? [] : [TIMES]), ...(slot === 1 ? [JOURNAL, "."] : [])];
  for (const folder of folders) disk.syncFolder(`${board.directory}/${folder}`);
}

function linkSlot(board: Board, manifestName: string, slot: number): void {
  try {
    disk.link(stagedPath(board, manifestName), `${board.directory}/${slotFile(slot)}`);
  } catch (error) {
    if (!NO_HARD_LINKS.includes(errnoOf(error) ?? "")) throw error;
    throw new WarlockError(
      ErrorCode.inaccessible,
      `The board needs hard links, and the file system of ${board.directory} refuses them (${errnoOf(error)}). Nothing was changed.`,
      { landed: false },
      USE_LOCAL_DISK,
    );
  }
}

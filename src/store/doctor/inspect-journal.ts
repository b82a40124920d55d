import { messageOf, WarlockError } from "../../errors";
import { bestEffort, disk, ignoring } from "../disk/disk";
import { sleep } from "../disk/sleep";
import { Change } from "../journal/change";
import { stagedPath } from "../journal/finish";
import { refuseForeignJournal, slotExists, slotFile } from "../journal/journal";
import { publish } from "../journal/publish";
import { Snapshot } from "../journal/snapshot";
import { JOURNAL, STAGING } from "../locate/layout";
import { type Finding, findingFrom, RUN_FIX } from "./problems";

/** A running writer's files are gone again well within this. */
const STAGING_GRACE_MS = 300;

export function inspectJournal(snapshot: Snapshot): Finding[] {
  refuseForeignJournal(snapshot.board);
  const holes = findHoles(snapshot);
  if (holes.length > 0) return holes;
  // Looked at again, since another command may have cleared it by now.
  const current = snapshot.obstacle ? new Snapshot(snapshot.board) : snapshot;
  return current.obstacle ? [unfinishedSlot(current)] : abandonedFiles(current);
}

function findHoles(snapshot: Snapshot): Finding[] {
  const { board } = snapshot;
  const slots = snapshot
    .list(JOURNAL)
    .filter((name) => /^[1-9]\d*$/.test(name))
    .map(Number)
    .sort((a, b) => a - b);
  return slots.flatMap((slot, index) => {
    const first = (slots[index - 1] ?? 0) + 1;
    // A listing can miss a slot that was made while it ran.
    if (first === slot || slotExists(board, first)) return [];
    const file = snapshot.shown(slotFile(first));
    const problem = `is missing from the journal${slot - first > 1 ? `, and so are the ${slot - first - 1} after it` : ""}`;
    if (slot - first > 1_000_000)
      return [{ file, problem, remedy: `Delete the stray file ${snapshot.shown(slotFile(slot))}.` }];
    // An empty slot is a transaction that changes nothing.
    const repair = (): void => {
      for (let missing = slot - 1; missing >= first; missing--) {
        ignoring("EEXIST", () => disk.createExclusively(`${board.directory}/${slotFile(missing)}`, ""));
      }
      disk.syncFolder(`${board.directory}/${JOURNAL}`);
    };
    return [{ file, problem, remedy: RUN_FIX, repair }];
  });
}

function unfinishedSlot({ obstacle, slot, board }: Snapshot): Finding {
  const file = `${board.shownDirectory}/${slotFile(slot)}`;
  if (obstacle instanceof WarlockError && obstacle.details.file === file) {
    const remedy = `Copy what you need from ${board.shownDirectory}/${STAGING}/. Then, while no command runs, delete ${board.shownDirectory}/${JOURNAL}/.`;
    return findingFrom(file, obstacle, remedy);
  }
  if (obstacle instanceof WarlockError && obstacle.details.cause) {
    return findingFrom(file, obstacle, "Move it out of the board; the next command then carries on.");
  }
  return {
    file,
    problem: `is a change that cannot be finished: ${messageOf(obstacle)}`,
    remedy: "Clear that cause; the next command then finishes it.",
  };
}

function abandonedFiles(snapshot: Snapshot): Finding[] {
  const { board } = snapshot;
  const before = snapshot.list(STAGING);
  if (before.length > 0) sleep(STAGING_GRACE_MS);
  const remove = (name: string): void => {
    // Its writer may only be paused. Taking the slot it aims at makes it start again, instead of landing a change with a file that is gone.
    const change = new Change(board);
    if (change.obstacle) return;
    const aim = Number.parseInt(name, 10);
    if (aim === change.slot + 1) publish(change);
    else bestEffort(() => disk.remove(stagedPath(board, name)));
  };
  return snapshot
    .list(STAGING, true)
    .filter((name) => before.includes(name))
    .map((name) => ({
      file: snapshot.shown(`${STAGING}/${name}`),
      problem: "was left by a command that stopped before its change landed",
      remedy: RUN_FIX,
      repair: () => remove(name),
    }));
}

import { bestEffort, randomName } from "../disk/disk";
import { LocalFile, listLocalFiles } from "../local/local-files";
import type { Board } from "../locate/board";

// While a command of `work` or `watch --exec` runs, its own reading moves a stand-in for the cursor. Only the loop
// moves the real one, after the command has succeeded, so no kill leaves anything to undo.

export interface Batch {
  agent: string;
  /** The number of the last message on its stdin. Under `work`, which puts no mail there, it is 0. */
  highest: number;
  /** Tells apart two tries at the same mail. */
  attempt: string;
}

/** The batch that this process works on, if it is part of such a command. */
export function currentBatch(): Batch | undefined {
  const [, agent, highest, attempt = ""] = process.env.WARLOCK_BATCH?.match(/^([\w-]+)\/(\d+)\/(\w+)$/) ?? [];
  return agent === undefined ? undefined : { agent, highest: Number(highest), attempt };
}

/** Gives the batch's stand-in, which starts at `position` or the cursor, and the variables for its command. */
export function openBatch(
  board: Board,
  agent: string,
  highest: number,
  position = 0,
): [LocalFile, Record<string, string>] {
  const attempt = randomName();
  const standIn = standInOf(board, agent, attempt);
  // Where the board cannot be written, no cursor can move either.
  bestEffort(() => standIn.replace(String(position)));
  return [standIn, { WARLOCK_AGENT: agent, WARLOCK_BATCH: `${agent}/${highest}/${attempt}` }];
}

/** What stands in for this cursor in this process. Nothing does on another board, or once the batch is over. */
export function cursorStandIn(board: Board, agent: string): LocalFile | undefined {
  const batch = currentBatch();
  const standIn = batch?.agent === agent ? standInOf(board, agent, batch.attempt) : undefined;
  return standIn?.read() === undefined ? undefined : standIn;
}

export function positionOf(standIn: LocalFile | undefined): number {
  return Number(standIn?.read()) || 0;
}

/** Removes the stand-ins that killed loops left behind. Only the holder of the agent's lease may. */
export function removeStandIns(board: Board, agent: string): void {
  for (const name of listLocalFiles(board)) {
    if (name.startsWith(`batch-${agent}.`)) new LocalFile(board, name).remove();
  }
}

function standInOf(board: Board, agent: string, attempt: string): LocalFile {
  return new LocalFile(board, `batch-${agent}.${attempt}`);
}

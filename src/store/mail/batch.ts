import { bestEffort, randomName } from "../disk/disk";
import { LocalFile } from "../local/local-files";
import type { Board } from "../locate/board";

// While a `watch --exec` command runs, its own reading moves a stand-in for the cursor. Only the watcher moves
// the real one, after the command has succeeded, so no kill leaves anything to undo.

export interface Batch {
  agent: string;
  /** The number of its last message. */
  highest: number;
  /** Tells apart two tries at the same mail. */
  attempt: string;
}

/** The batch that this process works on, if it is part of such a command. */
export function currentBatch(): Batch | undefined {
  const [, agent, highest, attempt = ""] = process.env.WARLOCK_BATCH?.match(/^([\w-]+)\/(\d+)\/(\w+)$/) ?? [];
  return agent === undefined ? undefined : { agent, highest: Number(highest), attempt };
}

/** Gives the batch's stand-in, and the variables for its command. */
export function openBatch(board: Board, agent: string, highest: number): [LocalFile, Record<string, string>] {
  const attempt = randomName();
  const standIn = standInOf(board, attempt);
  // Where the board cannot be written, no cursor can move either.
  bestEffort(() => standIn.replace("0"));
  return [standIn, { WARLOCK_AGENT: agent, WARLOCK_BATCH: `${agent}/${highest}/${attempt}` }];
}

/** What stands in for this cursor in this process. Nothing does on another board, or once the batch is over. */
export function cursorStandIn(board: Board, agent: string): LocalFile | undefined {
  const batch = currentBatch();
  const standIn = batch?.agent === agent ? standInOf(board, batch.attempt) : undefined;
  return standIn?.read() === undefined ? undefined : standIn;
}

export function positionOf(standIn: LocalFile | undefined): number {
  return Number(standIn?.read()) || 0;
}

function standInOf(board: Board, attempt: string): LocalFile {
  return new LocalFile(board, `batch-${attempt}`);
}

import path from "node:path";
import { removeFreshCheckout } from "../../git/fresh-checkout";
import { excerptOf } from "../../process/excerpt";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { localRunFile, localRunFiles } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";

// A command's output may hold secrets and may be huge, so it lives only in a run's local files, and not for long.

/** The ending of a file that names a fresh checkout. */
export const CHECKOUT_NOTE = ".checkout";

/** The part of a log that shows why its command failed. Empty on a machine that did not run it. */
export function outputOf(board: Board, item: number, log: string): string {
  return excerptOf(localRunFile(board, item, path.basename(log)));
}

/** Removes the files of attempts that have ended, but for the logs of the run's latest failure and a reviewer's reply. */
export function pruneLocalFiles(board: Board, run: Run): void {
  const { item, attempt, claimedAt, failure, status } = run;
  for (const name of localRunFiles(readBoard(board), item)) {
    const itsAttempt = Number(name.match(/^\d+/)?.[0] ?? Number.POSITIVE_INFINITY);
    const isInUse = itsAttempt > attempt || (itsAttempt === attempt && claimedAt !== undefined);
    const explainsBlock = itsAttempt === attempt && status === "blocked" && name.endsWith(".json");
    if (isInUse || explainsBlock || name === failure?.log || name === failure?.baseLog) continue;

    const file = localRunFile(board, item, name);
    if (name.endsWith(CHECKOUT_NOTE)) removeFreshCheckout(file.read() ?? "");
    file.remove();
  }
}

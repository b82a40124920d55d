import fs from "node:fs";
import { runRefused } from "../../errors";
import { spawnSelf } from "../../process/self";
import { inaccessible } from "../../store/disk/failures";
import type { LocalFile } from "../../store/local/local-files";
import type { Board } from "../../store/locate/board";
import { localRunFile } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { parseObject } from "../config/shape";
import { needsWorker } from "../engine/position";

export const BEAT_MS = 500;
/** Long, since a check can load the machine so that its own worker stalls for seconds. */
const SILENCE_MS = 15_000;

/** What a worker is doing. */
export interface Activity {
  /** Such as "test", or "test, on main". */
  name: string;
  command: string;
  startedAt: string;
  /** The log's name among the run's local files. */
  log: string;
}

export function heartbeatOf(board: Board, { item, attempt }: Run): LocalFile {
  return localRunFile(board, item, `${attempt}.heartbeat`);
}

/** By the heartbeat alone, since a sandbox hides process ids. */
export function isWorkerAlive(board: Board, run: Run): boolean {
  if (!run.claimedAt) return false;
  const lastSign = heartbeatOf(board, run).modifiedMs() ?? Date.parse(run.claimedAt);
  return Math.abs(Date.now() - lastSign) < SILENCE_MS;
}

export function activityOf(board: Board, run: Run): Activity | undefined {
  const activity = run.claimedAt ? parseObject(heartbeatOf(board, run).read() ?? "") : "";
  return typeof activity !== "string" && activity.log ? (activity as unknown as Activity) : undefined;
}

/**
 * Starts a worker if the run needs one. The worker claims the gate itself, so one too many is harmless,
 * and one that a sandbox ends at birth loses no attempt. `onFailure` hears of a worker that could not work.
 */
export function ensureWorker(board: Board, run: Run, onFailure?: (error: Error) => void): void {
  if (!needsWorker(run) || isWorkerAlive(board, run)) return;
  const log = localRunFile(board, run.item, "worker.log");
  let output: number;
  try {
    output = log.openForAppending();
  } catch (error) {
    throw inaccessible(board.directory, error, false);
  }
  const fail = (): void =>
    onFailure?.(
      runRefused(`The gate's worker failed. See ${log.path}.`, {}, `Then run \`board run wait ${run.item}\`.`),
    );
  const words = ["run", "worker", String(run.item), "--root", board.project];
  spawnSelf(words, { cwd: board.project, detached: true, stdio: ["ignore", "ignore", output] })
    .on("error", fail)
    .on("exit", (code) => code && fail())
    .unref();
  fs.closeSync(output);
}

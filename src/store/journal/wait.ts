import path from "node:path";
import { bestEffort, disk } from "../disk/disk";
import { sleep } from "../disk/sleep";
import { type Board, readBoardFile } from "../locate/board";
import { STAGING } from "../locate/layout";
import { isSlotFinished, newestSlot, slotExists } from "./journal";

export const DEFAULT_TIMEOUT_MS = 600_000;
const POLL_MS = 250;
/** A folder's time is coarse and misses edits in place, so now and then a poll looks regardless. */
const POLLS_PER_FULL_LOOK = 40;
const MOST_QUICK_POLLS = 20;
const [NAP_MS, MOST_NAPS] = [0.2, 10];

export interface WaitOptions {
  /** The board folder whose change matters, when it is made outside the journal: by hand or by Warlock.js. */
  folder: string;
  timeoutMs: number;
  intervalMs?: number | undefined;
  signal?: AbortSignal | undefined;
  /**
   * The process ends once something is found. Linux often holds up its exit by 10 ms if it has only just stopped watching
   * a folder. So it stops at a transaction's first event, and polls until that transaction lands.
   */
  exitsAfter?: boolean | undefined;
}

/**
 * Calls `look` until it finds something; `undefined` after the time-out or an abort. File events wake
 * the wait at once, and a poll beside them carries on alone when they fail or never come.
 */
export async function waitFor<T>(
  board: Board,
  options: WaitOptions,
  look: () => T | undefined,
): Promise<T | undefined> {
  const { folder, timeoutMs, intervalMs = POLL_MS, signal } = options;
  if (signal?.aborted) return undefined;
  if (timeoutMs === 0) return look();

  const deadline = monotonicMs() + timeoutMs;
  let hasChanged = changeDetector(board, folder);
  let found = look();
  if (found !== undefined) return found;

  let wake = (): void => {};
  const ring = (): void => wake();
  let hasHeard = false;
  const hear = (): void => {
    hasHeard = true;
    wake();
  };
  let unsubscribe: (() => void) | undefined;
  signal?.addEventListener("abort", ring);
  try {
    for (let polls = 0, left = timeoutMs; found === undefined && left > 0; ) {
      unsubscribe ??= subscribe(board, ring, hear);
      await new Promise<void>((resolve) => {
        const timer = setTimeout(
          () => {
            polls++;
            resolve();
          },
          Math.min(intervalMs, left),
        );
        wake = (): void => {
          clearTimeout(timer);
          resolve();
        };
      });
      if (hasHeard && options.exitsAfter) {
        unsubscribe();
        for (let quick = 0; quick < MOST_QUICK_POLLS && !hasChanged(); quick++)
          await new Promise((resolve) => setTimeout(resolve, 1));
        [unsubscribe, hasHeard] = [undefined, false];
      }
      if (signal?.aborted) break;
      left = deadline - monotonicMs();
      if (left > 0 && polls < POLLS_PER_FULL_LOOK && !hasChanged()) continue;
      bestEffort(() => letWriterFinish(board));
      hasChanged = changeDetector(board, folder);
      polls = 0;
      // Ends the wait if the board has been deleted.
      readBoardFile(board);
      found = look();
    }
    return found;
  } finally {
    signal?.removeEventListener("abort", ring);
    unsubscribe?.();
  }
}

/** An event comes while the writer still puts its files in place. A look just then would do that too, and repeat its syncs. */
function letWriterFinish(board: Board): void {
  const slot = newestSlot(board);
  for (let naps = 0; naps < MOST_NAPS && !isSlotFinished(board, slot); naps++) sleep(NAP_MS);
}

/**
 * Calls `onReady` once listening has begun, and `onEvent` around each transaction. Every transaction renames files out
 * of the staging folder, and that folder stays nearly empty, so chokidar has nothing to scan or track.
 */
function subscribe(board: Board, onReady: () => void, onEvent: () => void): () => void {
  const staging = path.join(board.directory, STAGING);
  const watching = import("chokidar")
    .then(({ watch }) =>
      watch(staging, { ignoreInitial: true, depth: 0, ignored: (file) => path.dirname(path.resolve(file)) === staging })
        .on("raw", onEvent)
        .on("ready", onReady)
        .on("error", () => {}),
    )
    .catch(() => undefined);
  // Closing takes a millisecond, which what was found should not wait for.
  return () => void setImmediate(() => watching.then((watcher) => watcher?.close()).catch(() => {}));
}

/** Says, for the price of two `stat` calls, whether a transaction has landed or the folder was touched since this call. */
export function changeDetector(board: Board, folder: string): () => boolean {
  const modified = (): number | undefined => disk.stat(`${board.directory}/${folder}`)?.mtimeMs;
  const before = bestEffort(() => ({ slot: newestSlot(board), modified: modified() }));
  return () =>
    (before && bestEffort(() => slotExists(board, before.slot + 1) || modified() !== before.modified)) ?? true;
}

function monotonicMs(): number {
  return process.uptime() * 1000;
}

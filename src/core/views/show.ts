import * as z from "zod/mini";
import { timedOut } from "../../errors";
import { ITEMS, readItem, readItems } from "../../store/items/item-files";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { DEFAULT_TIMEOUT_MS, waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import { itemId, milliseconds, parseInput, state } from "../input/fields";

export interface UntilOptions {
  /** Default: ten minutes. 0 looks once. */
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

export function listItems(board: Board): BoardItem[] {
  return readItems(readBoard(board));
}

export function showItem(board: Board, id: number): BoardItem {
  return readItem(readBoard(board), parseInput(itemId(), id));
}

/**
 * Waits until the item is in a state, or has passed through it since the wait began: another agent may
 * move it on before this one looks. A time-out or an abort is WL7404.
 */
export async function waitForState(
  board: Board,
  input: UntilOptions & { id: number; state: BoardState },
): Promise<BoardItem> {
  const schema = z.object({ id: itemId(), state: state(), timeoutMs: z.optional(milliseconds("timeout")) });
  const { id, state: wanted, timeoutMs = DEFAULT_TIMEOUT_MS } = parseInput(schema, input);
  let entriesBefore: number | undefined;
  const reached = await waitFor(board, { folder: ITEMS.folder, timeoutMs, signal: input.signal }, () => {
    const item = readItem(readBoard(board), id);
    entriesBefore ??= item.history.length;
    return item.state === wanted || item.history.slice(entriesBefore).some(({ to }) => to === wanted)
      ? item
      : undefined;
  });
  if (reached) return reached;
  throw timedOut(
    `Item ${id} did not become ${wanted} within ${timeoutMs / 1000} s on the board ${board.directory}. Run the command again to wait on.`,
  );
}

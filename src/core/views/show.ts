import { notAllowed, timedOut } from "../../errors";
import { parseValue, required } from "../../fields/field";
import { itemId } from "../../fields/values";
import { ITEMS, readItem, readItems } from "../../store/items/item-files";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { DEFAULT_TIMEOUT_MS, waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import { operation, SIGNAL, timeoutField } from "../operation";
import { isClosed } from "../rules/history";
import { type Landing, landingsOn } from "../rules/landing";
import { nextBoardStates, STATE } from "../rules/states";

export function listItems(board: Board): BoardItem[] {
  return readItems(readBoard(board));
}

export function showItem(board: Board, id: number): BoardItem {
  return readItem(readBoard(board), parseValue(itemId(), id));
}

/** What `status <id>` answers. `landing` is there once a run has proven the item's work. */
export function itemStatus(board: Board, item: BoardItem): { item: BoardItem; next: BoardState[]; landing?: Landing } {
  const landing = landingsOn(board)(item);
  return { item, next: nextBoardStates(item.state), ...(landing && { landing }) };
}

/**
 * Waits until the item is in a state, or has passed through it since the wait began: another agent may
 * move it on before this one looks. A time-out or an abort is WL7404.
 */
export const waitForState = operation(
  {
    id: required(itemId()),
    state: required(STATE),
    timeoutMs: timeoutField("how long --until waits (default: 600)"),
    signal: SIGNAL,
  },
  async (board, input): Promise<BoardItem> => {
    const { id, state: wanted, timeoutMs = DEFAULT_TIMEOUT_MS } = input;
    let entriesBefore: number | undefined;
    const reached = await waitFor(board, { folder: ITEMS.folder, timeoutMs, signal: input.signal }, () => {
      const item = readItem(readBoard(board), id);
      if (isClosed(item) && wanted !== "blocked" && wanted !== "todo")
        throw notAllowed(`Item ${id} is closed, so it will not become ${wanted}.`);
      entriesBefore ??= item.history.length;
      return item.state === wanted || item.history.slice(entriesBefore).some(({ to }) => to === wanted)
        ? item
        : undefined;
    });
    if (reached) return reached;
    throw timedOut(
      `Item ${id} did not become ${wanted} within ${timeoutMs / 1000} s on the board ${board.directory}.`,
      "Run the command again to wait on.",
    );
  },
);

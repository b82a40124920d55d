import type { Caller } from "../../core/caller";
import { type Operation, operation, SIGNAL, timeoutField } from "../../core/operation";
import { claimItem, giveBack, TAKE_FIELDS, type TakeRequest } from "../../core/operations/take";
import { type ItemLookup, lookUpAmong } from "../../core/rules/dependencies";
import { flowOf } from "../../core/rules/flows";
import { isUnderWay, workerOf } from "../../core/rules/history";
import { prerequisiteObjection } from "../../core/rules/landing";
import { readyItems } from "../../core/rules/next-move";
import { hasLiveRun } from "../../core/rules/run-rules";
import { timedOut } from "../../errors";
import { ITEMS, readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import type { NextStep } from "../operations/next";
import type { planRun, startRun } from "../operations/start";

export interface TakeResult {
  item: BoardItem;
  /** The first step, if the item has a flow. */
  run?: NextStep;
}

/** What a take needs of the engine of runs. It is passed in, so that a take which starts no run need not load it. */
export interface RunStarter {
  planRun: typeof planRun;
  startRun(...args: Parameters<typeof startRun>): Promise<NextStep>;
  restoreItemsOfRuns(board: Board): void;
}

type Claim = [before: BoardItem | undefined, after: BoardItem];

const WAIT_FIELDS = {
  ...TAKE_FIELDS,
  timeoutMs: timeoutField("how long to wait for an item to be ready (default: look once)"),
  signal: SIGNAL,
};

/**
 * Claims an item, by default the next that is ready, and starts its run if it has a flow. The claim comes first, so that two
 * agents never set up one worktree. Nothing to take, like an abort, is WL7404.
 */
export function takeWith(runs: RunStarter): Operation<typeof WAIT_FIELDS, Promise<TakeResult>> {
  return operation(WAIT_FIELDS, async (board, { timeoutMs = 0, signal, ...request }, caller): Promise<TakeResult> => {
    const wait = { folder: ITEMS.folder, timeoutMs, signal };
    const [before, item] =
      (await waitFor(board, wait, () => claim(runs, board, request, caller, timeoutMs > 0))) ??
      nothingToTake(board, request);
    const flow = flowOf(board, item);
    if (!flow) return { item };

    try {
      const run = await runs.startRun(board, { id: item.id, flow, worktree: true, by: request.by }, caller);
      return { item: readItem(readBoard(board), item.id), run };
    } catch (error) {
      if (before) giveBack(board, before, item, "Its run could not start.");
      throw error;
    }
  });
}

/** What `agent` could take now, in the order in which `take` would. */
export function takeableItems(board: Board, items: BoardItem[], agent: string): BoardItem[] {
  const lookUp = lookUpAmong(items);
  return readyItems(items, agent, lookUp).filter((item) => !obstacleTo(board, item, lookUp));
}

export function claim(
  runs: RunStarter,
  board: Board,
  request: TakeRequest,
  caller: Caller,
  canWait: boolean,
): Claim | undefined {
  if (board.tracked) runs.restoreItemsOfRuns(board);

  // A `take` that was killed during the setup commands has left its item claimed, and with no run.
  const named = request.id === undefined ? undefined : readItem(readBoard(board), request.id);
  const isOwn = named && isUnderWay(named) && named.state !== "ready-for-review" && workerOf(named) === request.by;
  if (isOwn && !hasLiveRun(named) && flowOf(board, named)) return [undefined, named];

  return claimItem(board, request, caller, {
    canWait,
    obstacleTo: (item, lookUp) => obstacleTo(board, item, lookUp),
    admit(item) {
      const flow = flowOf(board, item);
      if (flow) runs.planRun(board, { id: item.id, flow, worktree: true, by: request.by }, caller);
      return { isWorkedHere: !flow };
    },
  });
}

/** A run starts from the base, so there it is not enough that the items before it are approved. */
function obstacleTo(board: Board, item: BoardItem, lookUp: ItemLookup): string | undefined {
  return item.after && flowOf(board, item) ? prerequisiteObjection(board, item, lookUp) : undefined;
}

export function nothingToTake(board: Board, { by, id }: TakeRequest): never {
  const what = id === undefined ? `No item is ready for ${by}` : `Item ${id} is not ready yet`;
  throw timedOut(`${what} on the board ${board.directory}.`, "To wait for work: board take --timeout 90");
}

import type { Caller } from "../../core/caller";
import { operation, SIGNAL, timeoutField } from "../../core/operation";
import { claimItem, giveBack, TAKE_FIELDS, type TakeRequest } from "../../core/operations/take";
import { type ItemLookup, lookUpAmong } from "../../core/rules/dependencies";
import { flowOf } from "../../core/rules/flows";
import { isUnderWay, workerOf } from "../../core/rules/history";
import { prerequisiteObjection } from "../../core/rules/landing";
import { readyItems } from "../../core/rules/next-move";
import { hasLiveRun } from "../../core/rules/run-rules";
import { timedOut, WarlockError } from "../../errors";
import { ownCommand } from "../../process/self";
import { ITEMS, readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import { restoreItemsOfRuns } from "../engine/catch-up";
import type { NextStep } from "../operations/next";
import { planRun, startRun } from "../operations/start";

export interface TakeResult {
  item: BoardItem;
  /** The first step, if the item has a flow. */
  run?: NextStep;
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
export const takeWork = operation(
  WAIT_FIELDS,
  async (board, { timeoutMs = 0, signal, ...request }, caller): Promise<TakeResult> => {
    const wait = { folder: ITEMS.folder, timeoutMs, signal };
    const [before, item] =
      (await waitFor(board, wait, () => claim(board, request, caller, timeoutMs > 0))) ?? nothingToTake(board, request);
    const flow = flowOf(board, item);
    if (!flow) return { item };

    try {
      const run = await startRun(board, { id: item.id, flow, worktree: true, by: request.by }, caller);
      return { item: readItem(readBoard(board), item.id), run };
    } catch (error) {
      if (before) giveBack(board, before, item, "Its run could not start.");
      throw error;
    }
  },
);

/** For the library's `takeBoardItem`, which cannot await the project's setup commands: our own command runs them. */
export const takeWorkAtOnce = operation(TAKE_FIELDS, (board, request, caller): BoardItem => {
  const [before, item] = claim(board, request, caller, false) ?? nothingToTake(board, request);
  if (!flowOf(board, item)) return item;

  const [program, args] = ownCommand(["take", String(item.id), "--by", request.by, "--root", board.project, "--json"]);
  const { stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync(program, args, { cwd: board.cwd, windowsHide: true, maxBuffer: Infinity });
  const answer = JSON.parse(stdout.toString());
  if (answer.ok) return answer.item;
  if (before) giveBack(board, before, item, "Its run could not start.");
  throw new WarlockError(answer.code, answer.message);
});

/** What `agent` could take now, in the order in which `take` would. */
export function takeableItems(board: Board, items: BoardItem[], agent: string): BoardItem[] {
  const lookUp = lookUpAmong(items);
  return readyItems(items, agent, lookUp).filter((item) => !obstacleTo(board, item, lookUp));
}

function claim(board: Board, request: TakeRequest, caller: Caller, canWait: boolean): Claim | undefined {
  if (board.tracked) restoreItemsOfRuns(board);

  // A `take` that was killed during the setup commands has left its item claimed, and with no run.
  const named = request.id === undefined ? undefined : readItem(readBoard(board), request.id);
  const isOwn = named && isUnderWay(named) && named.state !== "ready-for-review" && workerOf(named) === request.by;
  if (isOwn && !hasLiveRun(named) && flowOf(board, named)) return [undefined, named];

  return claimItem(board, request, caller, {
    canWait,
    obstacleTo: (item, lookUp) => obstacleTo(board, item, lookUp),
    admit(item) {
      const flow = flowOf(board, item);
      if (flow) planRun(board, { id: item.id, flow, worktree: true, by: request.by }, caller);
      return { isWorkedHere: !flow };
    },
  });
}

/** A run starts from the base, so there it is not enough that the items before it are approved. */
function obstacleTo(board: Board, item: BoardItem, lookUp: ItemLookup): string | undefined {
  return item.after && flowOf(board, item) ? prerequisiteObjection(board, item, lookUp) : undefined;
}

function nothingToTake(board: Board, { by, id }: TakeRequest): never {
  const what = id === undefined ? `No item is ready for ${by}` : `Item ${id} is not ready yet`;
  throw timedOut(`${what} on the board ${board.directory}.`, "To wait for work: board take --timeout 90");
}

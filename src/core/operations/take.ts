import { notAllowed, timedOut } from "../../errors";
import { type Checked, callersName, optional, required } from "../../fields/field";
import { agentName, itemId } from "../../fields/values";
import { eachItem, ITEMS, readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { transact } from "../../store/journal/transaction";
import { waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import { stamp } from "../clock";
import { NOW, operation, SIGNAL, timeoutField } from "../operation";
import { type ItemLookup, lookUpOn, unmetDependencies } from "../rules/dependencies";
import { workerOf } from "../rules/history";
import { applyMove, dependencyObjection } from "../rules/move-rules";

const TAKE_FIELDS = {
  id: optional(itemId()),
  by: callersName(required(agentName("agent"), "who takes it")),
  now: NOW,
};
type TakeInput = Checked<typeof TAKE_FIELDS>;

/** Claims an item and starts it, by default the next that is ready. Looks once; nothing to take is WL7404. */
export const takeItem = operation(
  TAKE_FIELDS,
  (board, input): BoardItem => claim(board, input, false) ?? nothingToTake(board, input.by, input.id),
);

/** Waits for an item to become ready. An abort, like the time-out, is WL7404 and takes nothing. */
export const waitToTake = operation(
  {
    ...TAKE_FIELDS,
    timeoutMs: timeoutField("how long to wait for an item to be ready (default: look once)"),
    signal: SIGNAL,
  },
  async (board, { timeoutMs = 0, signal, ...input }): Promise<BoardItem> => {
    const item = await waitFor(board, { folder: ITEMS.folder, timeoutMs, signal }, () =>
      claim(board, input, timeoutMs > 0),
    );
    return item ?? nothingToTake(board, input.by, input.id);
  },
);

function claim(board: Board, input: TakeInput, canWait: boolean): BoardItem | undefined {
  const { by, id } = input;
  return transact(board, (change) => {
    const lookUp = lookUpOn(change);
    const item = id === undefined ? firstReady(change, by, lookUp) : unclaimed(readItem(change, id), by);
    if (!item) return undefined;
    const waiting = dependencyObjection(item, { to: "in-progress" }, lookUp);
    if (waiting && canWait) return undefined;
    if (waiting) throw notAllowed(`${waiting} Add --timeout <seconds> to wait for that.`);
    const move = { to: "in-progress", by, at: stamp(change, input), note: null } as const;
    return writeItem(change, applyMove({ ...item, assignee: by }, move, lookUp));
  });
}

function firstReady(change: Change, by: string, lookUp: ItemLookup): BoardItem | undefined {
  for (const item of eachItem(change)) {
    if (isOpenTo(item, by) && !item.run && unmetDependencies(item, lookUp).length === 0) return item;
  }
  return undefined;
}

function unclaimed(item: BoardItem, by: string): BoardItem {
  if (isOpenTo(item, by)) return item;
  const { id, state, reviewer } = item;
  const holder = workerOf(item);
  if (holder === by)
    throw notAllowed(
      `Item ${id} is ${state} and held by ${by}, which is you. \`board inbox ${by}\` gives your next move.`,
    );
  if (state === "todo" && holder === null)
    throw notAllowed(`${reviewer} is the reviewer of item ${id}, and so cannot take it.`);
  throw notAllowed(
    `Item ${id} is ${state}${holder ? ` and held by ${holder}` : ""}. Run \`board take\` for the next free item, or hand this one on with \`board edit ${id} --assignee ${by}\`.`,
  );
}

/** A free item is not open to its own reviewer, who could then approve its own work. */
function isOpenTo({ state, assignee, reviewer }: BoardItem, agent: string): boolean {
  return state === "todo" && (assignee === null ? reviewer !== agent : assignee === agent);
}

function nothingToTake(board: Board, by: string, id: number | undefined): never {
  const what = id === undefined ? `No item is ready for ${by}` : `Item ${id} is not ready yet`;
  throw timedOut(`${what} on the board ${board.directory}. To wait for work: board take --timeout 90`);
}

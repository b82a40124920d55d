import { notAllowed, timedOut } from "../../errors";
import { type Checked, callersName, optional, required } from "../../fields/field";
import { agentName, itemId } from "../../fields/values";
import { headOf } from "../../git/head";
import { ITEMS, readItem, readItems, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { waitFor } from "../../store/journal/wait";
import type { Board } from "../../store/locate/board";
import type { Caller } from "../caller";
import { stamp } from "../clock";
import { NOW, operation, SIGNAL, timeoutField } from "../operation";
import { lookUpOn } from "../rules/dependencies";
import { isClosed, workerOf } from "../rules/history";
import { applyMove, dependencyObjection } from "../rules/move-rules";
import { isOpenTo, readyItems } from "../rules/next-move";
import { callersCheckout, withWorkplace, workplaceOf } from "../rules/workplace";

const TAKE_FIELDS = {
  id: optional(itemId()),
  by: callersName(required(agentName("agent"), "who takes it")),
  now: NOW,
};
type TakeInput = Checked<typeof TAKE_FIELDS>;

/** Claims an item and starts it, by default the next that is ready. Looks once; nothing to take is WL7404. */
export const takeItem = operation(
  TAKE_FIELDS,
  (board, input, caller): BoardItem => claim(board, input, caller, false) ?? nothingToTake(board, input.by, input.id),
);

/** Waits for an item to become ready. An abort, like the time-out, is WL7404 and takes nothing. */
export const waitToTake = operation(
  {
    ...TAKE_FIELDS,
    timeoutMs: timeoutField("how long to wait for an item to be ready (default: look once)"),
    signal: SIGNAL,
  },
  async (board, { timeoutMs = 0, signal, ...input }, caller): Promise<BoardItem> => {
    const item = await waitFor(board, { folder: ITEMS.folder, timeoutMs, signal }, () =>
      claim(board, input, caller, timeoutMs > 0),
    );
    return item ?? nothingToTake(board, input.by, input.id);
  },
);

function claim(board: Board, input: TakeInput, caller: Caller, canWait: boolean): BoardItem | undefined {
  const { by, id } = input;
  return transact(board, (change) => {
    const lookUp = lookUpOn(change);
    const item = id === undefined ? readyItems(readItems(change), by, lookUp)[0] : unclaimed(readItem(change, id), by);
    if (!item) return undefined;
    const waiting = dependencyObjection(item, { to: "in-progress" }, lookUp);
    if (waiting && canWait) return undefined;
    if (waiting) throw notAllowed(waiting, "Add --timeout <seconds> to wait for that.");

    const checkout = callersCheckout(board, caller);
    const head = checkout && headOf(checkout.top, checkout.commonDirectory);
    // An earlier worker may have left unfinished work there, so its place goes into the history.
    const isElsewhere = item.checkout !== checkout?.top || item.branch !== head?.branch;
    const note = isElsewhere && workplaceOf(item) ? `Earlier work is ${workplaceOf(item)}.` : null;
    const move = { to: "in-progress", by, at: stamp(change, input), note, commit: head?.commit } as const;
    return writeItem(
      change,
      withWorkplace(applyMove({ ...item, assignee: by }, move, lookUp), checkout?.top, head?.branch),
    );
  });
}

function unclaimed(item: BoardItem, by: string): BoardItem {
  if (isOpenTo(item, by)) return item;
  const { id, state, reviewer } = item;
  const holder = workerOf(item);
  if (isClosed(item)) throw notAllowed(`Item ${id} is closed.`, `\`board status ${id} todo\` opens it again.`);
  if (holder === by)
    throw notAllowed(
      `Item ${id} is ${state} and held by ${by}, which is you.`,
      `\`board inbox ${by}\` gives your next move.`,
    );
  if (state === "todo" && holder === null)
    throw notAllowed(`${reviewer} is the reviewer of item ${id}, and so cannot take it.`);
  throw notAllowed(
    `Item ${id} is ${state}${holder ? ` and held by ${holder}` : ""}.`,
    `Run \`board take\` for the next free item, or hand this one on with \`board edit ${id} --assignee ${by}\`.`,
  );
}

function nothingToTake(board: Board, by: string, id: number | undefined): never {
  const what = id === undefined ? `No item is ready for ${by}` : `Item ${id} is not ready yet`;
  throw timedOut(`${what} on the board ${board.directory}.`, "To wait for work: board take --timeout 90");
}

import { badArgument, notAllowed } from "../../errors";
import { type Checked, callersName, optional, required } from "../../fields/field";
import { agentName, itemId } from "../../fields/values";
import { headOf } from "../../git/head";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import type { Caller } from "../caller";
import { stamp } from "../clock";
import { NOW } from "../operation";
import { type ItemLookup, lookUpAmong, lookUpOn } from "../rules/dependencies";
import { isClosed, withEntry, workerOf } from "../rules/history";
import { applyMove, dependencyObjection } from "../rules/move-rules";
import { isOpenTo, readyItems } from "../rules/next-move";
import { callersCheckout, withWorkplace, workplaceOf } from "../rules/workplace";
import { readOpenItems } from "../views/contents";

export const TAKE_FIELDS = {
  id: optional(itemId()),
  by: callersName(required(agentName("agent"), "who takes it")),
  reviewer: optional(agentName("reviewer"), "who reviews it, if it names no reviewer"),
  now: NOW,
};

export type TakeRequest = Checked<typeof TAKE_FIELDS>;

/** What the layer of runs adds to a claim. */
export interface ClaimRules {
  /** Why an item whose prerequisites are approved must still wait. */
  obstacleTo(item: BoardItem, lookUp: ItemLookup): string | undefined;
  /** Throws if the item must not be claimed. Gives whether its work is done in the caller's checkout. */
  admit(item: BoardItem): { isWorkedHere: boolean };
  /** A named item that is not ready gives nothing, instead of a refusal. */
  canWait: boolean;
}

/** Makes the caller the assignee of an item and starts it. Gives the item before and after, or nothing if none is ready. */
export function claimItem(
  board: Board,
  request: TakeRequest,
  caller: Caller,
  rules: ClaimRules,
): [before: BoardItem, after: BoardItem] | undefined {
  const { id, by, reviewer = null } = request;
  if (reviewer === by) throw badArgument(`${by} cannot review its own work. Name another reviewer.`);

  return transact(board, (change) => {
    const open = id === undefined ? readOpenItems(change) : undefined;
    const lookUp = open ? lookUpAmong(open) : lookUpOn(change);
    const item =
      id === undefined
        ? readyItems(open ?? [], by, lookUp).find((ready) => !rules.obstacleTo(ready, lookUp))
        : unclaimed(readItem(change, id), by);
    if (!item) return undefined;
    const waiting = id && (dependencyObjection(item, { to: "in-progress" }, lookUp) ?? rules.obstacleTo(item, lookUp));
    if (waiting && rules.canWait) return undefined;
    if (waiting) throw notAllowed(waiting, "Add --timeout <seconds> to wait for that.");

    const people = { assignee: by, reviewer: item.reviewer ?? reviewer };
    const checkout = rules.admit({ ...item, ...people }).isWorkedHere ? callersCheckout(board, caller) : undefined;
    const head = checkout && headOf(checkout.top, checkout.commonDirectory);
    // An earlier worker may have left unfinished work there, so its place goes into the history.
    const isElsewhere = item.checkout !== checkout?.top || item.branch !== head?.branch;
    const note = isElsewhere && workplaceOf(item) ? `Earlier work is ${workplaceOf(item)}.` : null;

    const move = { to: "in-progress", by, at: stamp(change, request), note, commit: head?.commit } as const;
    const taken = withWorkplace(applyMove({ ...item, ...people }, move, { lookUp }), checkout?.top, head?.branch);
    return [item, writeItem(change, taken)];
  });
}

/** Undoes a claim, unless something has happened to the item since. */
export function giveBack(board: Board, before: BoardItem, taken: BoardItem, note: string): void {
  transact(board, (change) => {
    if (JSON.stringify(readItem(change, taken.id)) !== JSON.stringify(taken)) return;
    const claimed = { ...before, state: taken.state, history: taken.history };
    writeItem(change, withEntry(claimed, "todo", { by: taken.assignee, at: stamp(change), note }));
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

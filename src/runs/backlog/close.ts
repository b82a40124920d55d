import { requirePerson } from "../../core/caller";
import { operation } from "../../core/operation";
import { CLOSE_FIELDS, type CloseResult, closeIn } from "../../core/operations/close";
import { hasLiveRun } from "../../core/rules/run-rules";
import { HUMAN } from "../../core/rules/states";
import { readItem } from "../../store/items/item-files";
import { transact } from "../../store/journal/transaction";
import { endRun } from "../operations/person";

/** Drops an item. If its run is live, only a person may, and the run ends in the same transaction. */
export const closeItem = operation(
  CLOSE_FIELDS,
  (board, input, caller): CloseResult =>
    transact(board, (change) => {
      const item = readItem(change, input.id);
      if (hasLiveRun(item)) {
        requirePerson(caller, "Closing an item that has a live run");
        endRun(change, item.id, HUMAN);
      }
      return closeIn(change, item, hasLiveRun(item) ? { ...input, by: input.by ?? HUMAN } : input);
    }),
);

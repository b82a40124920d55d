import { operation } from "../../core/operation";
import { editItem } from "../../core/operations/edit";
import { hasLiveRun } from "../../core/rules/run-rules";
import { messageOf } from "../../errors";
import type { BoardItem } from "../../store/items/item-format";
import { catchUp } from "../engine/catch-up";

/** Edits an item. A live run learns of a new body at once, so that nobody goes on reviewing work to the old one. */
export const editWork = operation(editItem.fields, (board, input, caller): BoardItem => {
  const item = editItem(board, input, caller);
  if (!hasLiveRun(item) || input.body === undefined) return item;
  try {
    return catchUp(board, item.id).item;
  } catch (error) {
    board.warnings.add(`The edit was made, but the run has yet to take it up: ${messageOf(error)}`);
    return item;
  }
});

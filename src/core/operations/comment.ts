import { required } from "../../fields/field";
import { itemId, remark } from "../../fields/values";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { stamp } from "../clock";
import { byField, NOW, operation } from "../operation";
import { withEntry } from "../rules/history";

export const commentOnItem = operation(
  { id: required(itemId()), text: required(remark("comment")), by: byField("who says it"), now: NOW },
  (board, { id, text, by = null, now }): BoardItem =>
    transact(board, (change) => {
      const item = readItem(change, id);
      return writeItem(change, withEntry(item, item.state, { by, at: stamp(change, { now }), note: text }));
    }),
);

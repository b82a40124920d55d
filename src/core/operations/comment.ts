import * as z from "zod/mini";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { stamp, type Timed } from "../clock";
import { agentName, itemId, parseInput, remark } from "../input/fields";
import { withEntry } from "../rules/history";

export interface CommentOptions extends Timed {
  by?: string | null | undefined;
}

export const commentSchema = z.object({
  id: itemId(),
  text: remark("comment"),
  by: z.nullish(agentName("agent")),
});

export function commentOnItem(board: Board, input: CommentOptions & { id: number; text: string }): BoardItem {
  const { id, text, by = null } = parseInput(commentSchema, input);
  return transact(board, (change) => {
    const item = readItem(change, id);
    return writeItem(change, withEntry(item, item.state, { by, at: stamp(input), note: text }));
  });
}

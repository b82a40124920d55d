import * as z from "zod/mini";
import type { Board } from "../store/board";
import { commit } from "../store/commit";
import { readItem, writeItem } from "../store/item-files";
import type { BoardItem } from "../store/item-format";
import { stamp, type Timed } from "./clock";
import { agentName, itemId, parseInput, remark } from "./fields";
import { withEntry } from "./history";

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
  return commit(board, (change) => {
    const item = readItem(change, id);
    return writeItem(change, withEntry(item, item.state, { by, at: stamp(input), note: text }));
  });
}

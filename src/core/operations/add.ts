import * as z from "zod/mini";
import { createItem, readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { stamp, type Timed } from "../clock";
import { agentName, body, line, numberList, parseInput } from "../input/fields";

export interface AddInput extends Timed {
  title: string;
  assignee?: string | null | undefined;
  reviewer?: string | null | undefined;
  by?: string | null | undefined;
  body?: string | null | undefined;
  /** Items that must be approved before this one starts. */
  after?: number[] | undefined;
}

export const addSchema = z.object({
  title: line("title"),
  assignee: z.nullish(agentName("assignee")),
  reviewer: z.nullish(agentName("reviewer")),
  by: z.nullish(agentName("agent")),
  body: z.nullish(body()),
  after: z.optional(numberList("item id")),
});

export function addItem(board: Board, input: AddInput): BoardItem {
  const { title, assignee = null, reviewer = null, by = null, body, after = [] } = parseInput(addSchema, input);
  return transact(board, (change) => {
    // They must exist, and so a new item can close no cycle.
    for (const dependency of after) readItem(change, dependency);
    const at = stamp(input);
    return createItem(change, {
      title,
      state: "todo",
      assignee,
      reviewer,
      createdAt: at,
      updatedAt: at,
      history: [{ from: null, to: "todo", by, at, note: null }],
      ...(body && { body }),
      ...(after.length > 0 && { after }),
    });
  });
}

import * as z from "zod/mini";
import { badArgument, notAllowed } from "../../errors";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { stamp, type Timed } from "../clock";
import { agentName, body, itemId, line, note, numberList, parseInput } from "../input/fields";
import { checkDependencies, listIds } from "../rules/dependencies";
import { withEntry } from "../rules/history";

/** A field left out stays as it is, and `null` clears it. */
export interface EditOptions extends Timed {
  title?: string | undefined;
  body?: string | null | undefined;
  assignee?: string | null | undefined;
  reviewer?: string | null | undefined;
  after?: number[] | null | undefined;
  by?: string | null | undefined;
  /** Why, for the history. */
  note?: string | undefined;
}

const FIELDS = ["title", "body", "assignee", "reviewer", "after"] as const;
type Field = (typeof FIELDS)[number];

export const editSchema = z.object({
  id: itemId(),
  title: z.optional(line("title")),
  body: z.nullish(body()),
  assignee: z.nullish(agentName("assignee")),
  reviewer: z.nullish(agentName("reviewer")),
  after: z.nullish(numberList("item id")),
  by: z.nullish(agentName("agent")),
  note: z.optional(note()),
});

export function editItem(board: Board, input: EditOptions & { id: number }): BoardItem {
  const { id, by = null, note, ...values } = parseInput(editSchema, input);
  const given = FIELDS.filter((field) => values[field] !== undefined);
  if (given.length === 0)
    throw badArgument(`Nothing to edit. Name what changes, such as: board edit ${id} --assignee <agent>`);
  return transact(board, (change) => {
    const item = readItem(change, id);
    const edited = withValues(item, Object.fromEntries(given.map((field) => [field, values[field]])));
    const changed = given.filter((field) => JSON.stringify(item[field]) !== JSON.stringify(edited[field]));
    if (changed.length === 0) {
      change.warn(`Item ${id} already has these values.`);
      return note ? writeItem(change, withEntry(item, item.state, { by, at: stamp(input), note })) : item;
    }
    if (changed.includes("after")) checkDependencies(change, id, edited.after ?? []);
    if (item.run) checkRunAllows(edited, changed);
    if (edited.assignee !== null && edited.assignee === edited.reviewer)
      change.warn(`${edited.assignee} now reviews its own work on item ${id}.`);
    const summary = changed.map((field) => describeChange(field, item, edited)).join("; ");
    const entry = { by, at: stamp(input), note: note ? `${summary}\n${note}` : summary, edited: changed };
    return writeItem(change, withEntry(edited, item.state, entry));
  });
}

/** An added key appears only when it has a value. */
function withValues(item: BoardItem, values: object): BoardItem {
  const { body, after, ...rest } = { ...item, ...values };
  return { ...rest, ...(body && { body }), ...(after?.length && { after }) };
}

function checkRunAllows({ id, assignee, reviewer }: BoardItem, changed: Field[]): void {
  if (changed.includes("reviewer")) {
    throw notAllowed(
      `Item ${id} has a live run, so its reviewer stays. A person can end the run with \`board run reset ${id}\`.`,
    );
  }
  if (changed.includes("assignee") && (assignee === null || assignee === reviewer)) {
    throw notAllowed(`Item ${id} has a live run, so it needs an assignee other than its reviewer.`);
  }
}

function describeChange(field: Field, before: BoardItem, after: BoardItem): string {
  if (field === "body") return after.body ? "body changed" : "body cleared";
  const show = (item: BoardItem): string => (field === "after" ? listIds(item.after ?? []) : item[field]) || "none";
  return `${field}: ${show(before)} → ${show(after)}`;
}

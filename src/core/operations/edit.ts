import { badArgument, notAllowed } from "../../errors";
import { optional, required } from "../../fields/field";
import { itemId, line, note } from "../../fields/values";
import { detailsAmong, ITEM_DETAILS } from "../../store/items/item-details";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { stamp } from "../clock";
import { byField, NOW, operation } from "../operation";
import { checkDependencies, listIds } from "../rules/dependencies";
import { withEntry } from "../rules/history";
import { ITEM_FIELDS } from "./add";

const EDITABLE = { title: optional(line("title"), "the new title"), ...ITEM_FIELDS };
type Editable = keyof typeof EDITABLE;

/** A field left out stays as it is, and `null` clears it. */
export const editItem = operation(
  {
    id: required(itemId()),
    ...EDITABLE,
    note: optional(note(), "why, for the history"),
    by: byField("who edits it"),
    now: NOW,
  },
  (board, input): BoardItem => {
    const { id, by = null, note, ...values } = input;
    const given = (Object.keys(EDITABLE) as Editable[]).filter((field) => values[field] !== undefined);
    if (given.length === 0)
      throw badArgument("Nothing to edit.", `Name what changes, such as: board edit ${id} --assignee <agent>`);

    return transact(board, (change) => {
      const item = readItem(change, id);
      const edited = withValues(item, Object.fromEntries(given.map((field) => [field, values[field]])));
      const changed = given.filter((field) => JSON.stringify(item[field]) !== JSON.stringify(edited[field]));
      if (changed.length === 0) {
        change.warn(`Item ${id} already has these values.`);
        return note ? writeItem(change, withEntry(item, item.state, { by, at: stamp(change, input), note })) : item;
      }
      if (changed.includes("after")) checkDependencies(change, id, edited.after ?? []);
      if (item.run) checkRunAllows(edited, changed);
      if (edited.assignee !== null && edited.assignee === edited.reviewer)
        change.warn(`${edited.assignee} now reviews its own work on item ${id}.`);
      const summary = changed.map((field) => describeChange(field, item, edited)).join("; ");
      const entry = { by, at: stamp(change, input), note: note ? `${summary}\n${note}` : summary, edited: changed };
      return writeItem(change, withEntry(edited, item.state, entry));
    });
  },
);

/** An added key appears only when it has a value. */
function withValues(item: BoardItem, values: object): BoardItem {
  const merged = { ...item, ...values };
  const others = Object.entries(merged).filter(([key]) => !(key in ITEM_DETAILS));
  return { ...(Object.fromEntries(others) as unknown as BoardItem), ...detailsAmong(merged) };
}

function checkRunAllows({ id, assignee, reviewer }: BoardItem, changed: Editable[]): void {
  if (changed.includes("reviewer")) {
    throw notAllowed(
      `Item ${id} has a live run, so its reviewer stays. A person can end the run with \`board run reset ${id}\`.`,
    );
  }
  if (changed.includes("assignee") && (assignee === null || assignee === reviewer)) {
    throw notAllowed(`Item ${id} has a live run, so it needs an assignee other than its reviewer.`);
  }
}

function describeChange(field: Editable, before: BoardItem, after: BoardItem): string {
  if (field === "body") return after.body ? "body changed" : "body cleared";
  const show = (item: BoardItem): string => (field === "after" ? listIds(item.after ?? []) : item[field]) || "none";
  return `${field}: ${show(before)} → ${show(after)}`;
}

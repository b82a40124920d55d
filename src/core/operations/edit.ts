import { badArgument } from "../../errors";
import { type Checked, optional, required } from "../../fields/field";
import { itemId, line, note } from "../../fields/values";
import { keepEarlierBody } from "../../store/items/earlier-bodies";
import { detailsAmong, ITEM_DETAILS } from "../../store/items/item-details";
import { readItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { transact } from "../../store/journal/transaction";
import { asAgentName } from "../../store/mail/inbox-files";
import { stamp } from "../clock";
import { tellAffected } from "../mail/affected";
import { requestReview } from "../mail/request";
import { byField, NOW, operation } from "../operation";
import { checkCanBeAwaited, cycleIfWaiting, listIds, lookUpOn } from "../rules/dependencies";
import { checkFlowName } from "../rules/flows";
import { commitUnderReview, withEntry, workerOf } from "../rules/history";
import { checkRunAllowsEdit, reviewerOf } from "../rules/run-rules";
import { UNNAMED_SENDER } from "../rules/states";
import { diffBaseOf } from "../rules/workplace";
import { ITEM_FIELDS } from "./add";

const EDITABLE = { title: optional(line("title"), "the new title"), ...ITEM_FIELDS };
type Editable = keyof typeof EDITABLE;

/** A change of one of these is news to whoever works on the item. */
const NEWSWORTHY: Editable[] = ["title", "body", "assignee", "reviewer"];

const EDIT_FIELDS = {
  id: required(itemId()),
  ...EDITABLE,
  note: optional(note(), "why, for the history"),
  by: byField("who edits it"),
  now: NOW,
};

/** A field left out stays as it is, and `null` clears it. */
export const editItem = operation(EDIT_FIELDS, (board, input): BoardItem => {
  const { id, by = null, note } = input;
  const given = (Object.keys(EDITABLE) as Editable[]).filter((field) => input[field] !== undefined);
  if (given.length === 0)
    throw badArgument("Nothing to edit.", `Name what changes, such as: board edit ${id} --assignee <agent>`);
  checkFlowName(board, input.flow);

  return transact(board, (change) => {
    const item = readItem(change, id);
    const at = stamp(change, input);
    const edited = withValues(item, Object.fromEntries(given.map((field) => [field, input[field]])));
    const changed = given.filter((field) => JSON.stringify(item[field]) !== JSON.stringify(edited[field]));
    if (changed.length === 0) {
      change.warn(`Item ${id} already has these values.`);
      return note ? writeItem(change, withEntry(item, item.state, { by, at, note })) : item;
    }

    if (changed.includes("after")) checkDependencies(change, item, edited.after ?? []);
    checkRunAllowsEdit(edited, changed);
    if (edited.assignee !== null && edited.assignee === edited.reviewer)
      change.warn(`${edited.assignee} now reviews its own work on item ${id}.`);

    const saved = recordEdit(change, item, edited, changed, { by, at, note });
    if (changed.some((field) => NEWSWORTHY.includes(field))) {
      const body = `${saved.history.at(-1)?.note}\n\nRead the item as it is now with \`board status ${id}\`.`;
      tellAffected(change, item, saved, { by, at, subject: `Item ${id} has changed: ${changed.join(", ")}`, body });
    }
    if (changed.includes("reviewer") && saved.state === "ready-for-review") passReviewOn(change, saved, by, at);
    return saved;
  });
});

/** Writes the item with a history entry that says what changed, and keeps the text that was replaced. */
export function recordEdit(
  change: Change,
  before: BoardItem,
  after: BoardItem,
  changed: Editable[],
  { by, at, note }: { by: string | null; at: string; note?: string | undefined },
): BoardItem {
  const summary = changed.map((field) => describeChange(field, before, after)).join("; ");
  const replaced = {
    ...(changed.includes("title") && { title: before.title }),
    ...(changed.includes("body") && before.body && { bodyFile: keepEarlierBody(change, before.id, before.body) }),
  };
  const earlier = Object.keys(replaced).length > 0 ? replaced : undefined;
  const entry = { by, at, note: note ? `${summary}\n${note}` : summary, edited: changed, earlier };
  return writeItem(change, withEntry(after, before.state, entry));
}

/** An added key appears only when it has a value. */
export function withValues(item: BoardItem, values: Pick<Checked<typeof EDIT_FIELDS>, Editable>): BoardItem {
  const merged = { ...item, ...values };
  const others = Object.entries(merged).filter(([key]) => !(key in ITEM_DETAILS));
  return { ...(Object.fromEntries(others) as unknown as BoardItem), ...detailsAmong(merged) };
}

function checkDependencies(change: Change, item: BoardItem, after: number[]): void {
  checkCanBeAwaited(change, after);
  const cycle = cycleIfWaiting(item.id, after, lookUpOn(change));
  if (cycle) throw badArgument(`That would make a cycle: ${cycle}. Leave one of these out.`);
}

/** The new reviewer's `watch` would otherwise sleep through the review. */
function passReviewOn(change: Change, item: BoardItem, editor: string | null, at: string): void {
  if ((reviewerOf(item) ?? editor) === editor) return;
  const from = asAgentName(workerOf(item)) ?? editor ?? UNNAMED_SENDER;
  const commit = commitUnderReview(item);
  requestReview(change, item, {
    diffBase: commit && diffBaseOf(change.board, item, commit),
    from,
    at,
    remarks: [`The review has passed to you. \`board log ${item.id}\` shows the earlier request.`],
  });
}

function describeChange(field: Editable, before: BoardItem, after: BoardItem): string {
  if (EDITABLE[field].form === "longText") return `${field} ${after[field] ? "changed" : "cleared"}`;
  const show = (item: BoardItem): string =>
    (field === "after" ? listIds(item.after ?? []) : String(item[field] ?? "")) || "none";
  return `${field}: ${show(before)} → ${show(after)}`;
}

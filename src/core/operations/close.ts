import { badArgument, ErrorCode, notAllowed, quoted } from "../../errors";
import { type Checked, optional, required } from "../../fields/field";
import { itemId, note } from "../../fields/values";
import { ITEMS, readItem, readItemFile, writeItem } from "../../store/items/item-files";
import type { BoardItem, BoardItemClosing } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { listNumbered } from "../../store/series/numbering";
import { stamp } from "../clock";
import { tellAffected } from "../mail/affected";
import { byField, NOW } from "../operation";
import { checkCanBeAwaited, cycleIfWaiting, lookUpOn } from "../rules/dependencies";
import { isClosed, withEntry } from "../rules/history";
import { isFinished } from "../rules/run-rules";
import { readOpenItems } from "../views/contents";
import { recordEdit, withValues } from "./edit";

export interface CloseResult {
  item: BoardItem;
  /** The items that waited for it. They now wait for the original of a duplicate, or else no longer wait. */
  dependents?: number[];
}

export const CLOSE_FIELDS = {
  id: required(itemId()),
  reason: optional(note("reason")),
  duplicateOf: optional(itemId(), "the item that it repeats; what waited for this one waits for that"),
  by: byField("who closes it"),
  now: NOW,
};

/** Drops an item that nobody should work on. `before` is the item as it was while any run of it was still live. */
export function closeIn(change: Change, before: BoardItem, input: Checked<typeof CLOSE_FIELDS>): CloseResult {
  const { id, reason, duplicateOf, by = null } = input;
  if (isClosed(before))
    throw notAllowed(`Item ${id} is closed already.`, `\`board status ${id} todo\` opens it again.`);
  if (/^[#\d\s,]+$/.test(reason ?? ""))
    throw badArgument(
      `The reason ${quoted(reason)} looks like more ids. Close one item at a time.`,
      "For a duplicate, add --duplicate-of <id>.",
    );
  if (duplicateOf === id) throw badArgument(`Item ${id} cannot be a duplicate of itself.`);
  checkCanBeAwaited(change, duplicateOf ? [duplicateOf] : []);

  const dependents = openItemsOrFailure(change).filter((other) => other.after?.includes(id) && !isFinished(other));

  const at = stamp(change, input);
  const note = [duplicateOf && `Duplicate of #${duplicateOf}.`, reason].filter(Boolean).join(" ") || null;
  const closed = { by, at, ...(reason && { reason }), ...(duplicateOf && { duplicateOf }) };
  const item = writeItem(change, {
    ...withEntry(readItem(change, id), "blocked", { by, at, note, closed: true }),
    closed,
  });

  const body = [note, "Stop any work on it."].filter(Boolean).join("\n\n");
  tellAffected(change, before, before, { by, at, subject: `Item ${id} is closed`, body });

  for (const dependent of dependents) stopWaiting(change, dependent, item);
  return { item, ...(dependents.length > 0 && { dependents: dependents.map((dependent) => dependent.id) }) };
}

/** A view passes over a file that it cannot read just now. Here that could be a dependent, which would be left waiting for nothing. */
function openItemsOrFailure(change: Change): BoardItem[] {
  const warningsBefore = change.warnings.size;
  const items = readOpenItems(change);
  if (change.warnings.size === warningsBefore) return items;
  return listNumbered(change, ITEMS).flatMap(
    (entry) => change.tolerating(() => readItemFile(change, entry), ErrorCode.damaged) ?? [],
  );
}

function stopWaiting(change: Change, dependent: BoardItem, { id, closed }: BoardItem): void {
  const { by, at, duplicateOf: original } = closed as BoardItemClosing;
  // The original may be this very dependent, or wait for it.
  const heirs = original && !cycleIfWaiting(dependent.id, [original], lookUpOn(change)) ? [original] : [];
  const after = [...new Set(dependent.after?.flatMap((other) => (other === id ? heirs : other)))];
  recordEdit(change, dependent, withValues(dependent, { after }), ["after"], { by, at, note: `#${id} was closed.` });
}

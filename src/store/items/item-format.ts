import * as v from "valibot";
import { finiteNumber, notAList, type ShapeOf } from "../disk/json-file";
import { type ItemRunKeys, itemRunSchemas } from "../runs/item-run-format";
import { type ItemDetails, storedDetailSchemas } from "./item-details";

export const BOARD_STATES = [
  "todo",
  "in-progress",
  "ready-for-review",
  "changes-requested",
  "approved",
  "blocked",
] as const;
export type BoardState = (typeof BOARD_STATES)[number];

/** A move, or when `from` equals `to`, a comment or an edit. `from` is null for the item's creation. */
export interface BoardHistoryEntry {
  from: BoardState | null;
  to: BoardState;
  by: string | null;
  at: string;
  note: string | null;
  /** The commit offered for review, the one that a verdict covers, or the one at which `take` found the checkout. */
  commit?: string | undefined;
  /** A rule was overridden to make this move. */
  forced?: boolean | undefined;
  /** The fields that an edit changed. */
  edited?: string[] | undefined;
  /** What an edit replaced. A body can be large, so it has a file of its own, named from the board folder. */
  earlier?: { title?: string | undefined; bodyFile?: string | undefined } | undefined;
  /** `submit` made this entry, and asked the reviewer. */
  requested?: boolean | undefined;
  /** `close` made this entry. */
  closed?: boolean | undefined;
}

/** Why an item was dropped. */
export interface BoardItemClosing {
  by: string | null;
  at: string;
  reason?: string | undefined;
  duplicateOf?: number | undefined;
}

export interface BoardItem extends ItemDetails, ItemRunKeys {
  id: number;
  title: string;
  state: BoardState;
  assignee: string | null;
  reviewer: string | null;
  createdAt: string;
  updatedAt: string;
  history: BoardHistoryEntry[];
  /** Where its worker last took or submitted it, so that a successor finds the work. */
  branch?: string | undefined;
  checkout?: string | undefined;
  /** Nobody should work on it. Its state is then `blocked`. */
  closed?: BoardItemClosing | undefined;
}

export function itemSchema(): v.GenericSchema {
  const text = v.string();
  const textOrNull = v.nullish(text);
  const optionalText = v.optional(text);
  const optionalFlag = v.optional(v.boolean());
  const state = v.picklist(BOARD_STATES);

  const entry: ShapeOf<BoardHistoryEntry> = {
    from: v.nullable(state),
    to: state,
    by: textOrNull,
    at: text,
    note: textOrNull,
    commit: optionalText,
    forced: optionalFlag,
    edited: v.optional(v.array(text)),
    earlier: v.optional(notAList(v.object({ title: optionalText, bodyFile: optionalText }))),
    requested: optionalFlag,
    closed: optionalFlag,
  };
  const closed: ShapeOf<BoardItemClosing> = {
    by: textOrNull,
    at: text,
    reason: optionalText,
    duplicateOf: v.optional(finiteNumber()),
  };
  const item: Record<Exclude<keyof BoardItem, keyof ItemDetails | keyof ItemRunKeys>, v.GenericSchema> = {
    id: finiteNumber(),
    title: text,
    state,
    assignee: textOrNull,
    reviewer: textOrNull,
    createdAt: text,
    updatedAt: text,
    history: v.array(v.object(entry)),
    branch: optionalText,
    checkout: optionalText,
    closed: v.optional(v.object(closed)),
  };
  return v.object({ ...item, ...storedDetailSchemas(), ...itemRunSchemas() });
}

/** A valid item, with null for each such key that a hand-written file leaves out. */
export function completeItem(valid: unknown): BoardItem {
  const item = valid as BoardItem;
  item.assignee ??= null;
  item.reviewer ??= null;
  for (const entry of item.history) {
    entry.by ??= null;
    entry.note ??= null;
  }
  return item;
}

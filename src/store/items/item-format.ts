import * as z from "zod/mini";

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
  /** The commit offered for review, or the one that a verdict covers. */
  commit?: string | undefined;
  /** A rule was overridden to make this move. */
  forced?: boolean | undefined;
  /** The fields that an edit changed. */
  edited?: string[] | undefined;
}

/** What a live run leaves on its item. */
export interface BoardItemRun {
  flow: string;
  /** The id of the current step. */
  step: string;
  status: "agent" | "running_gate" | "waiting" | "blocked";
  /** An earlier request for review got no verdict, so a verdict must name its commit or its request. */
  superseded?: boolean | undefined;
  /** The number of the run's open question in the inbox of `human`. */
  question?: number | undefined;
  /** `review.command` reviews, so the move is not the reviewer's. */
  byProgram?: boolean | undefined;
}

export interface BoardItem {
  id: number;
  title: string;
  state: BoardState;
  assignee: string | null;
  reviewer: string | null;
  createdAt: string;
  updatedAt: string;
  history: BoardHistoryEntry[];
  body?: string | undefined;
  /** Items that must be approved before this one starts. */
  after?: number[] | undefined;
  run?: BoardItemRun | undefined;
}

export function itemSchema(): z.ZodMiniType {
  const text = z.string();
  const textOrNull = z.nullish(text);
  const optionalText = z.optional(text);
  const optionalFlag = z.optional(z.boolean());
  const state = z.enum(BOARD_STATES);
  return z.object({
    id: z.number(),
    title: text,
    state,
    assignee: textOrNull,
    reviewer: textOrNull,
    createdAt: text,
    updatedAt: text,
    history: z.array(
      z.object({
        from: z.nullable(state),
        to: state,
        by: textOrNull,
        at: text,
        note: textOrNull,
        commit: optionalText,
        forced: optionalFlag,
        edited: z.optional(z.array(text)),
      }),
    ),
    body: optionalText,
    after: z.optional(z.array(z.number())),
    run: z.optional(
      z.object({
        flow: text,
        step: text,
        status: z.enum(["agent", "running_gate", "waiting", "blocked"]),
        superseded: optionalFlag,
        question: z.optional(z.number()),
        byProgram: optionalFlag,
      }),
    ),
  });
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

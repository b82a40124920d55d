import * as z from "zod/mini";
import type { ShapeOf } from "../disk/json-file";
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

/** The keys that runs keep on an item, so that a view of items need open no run. */
export interface ItemRunKeys {
  run?: BoardItemRun | undefined;
}

export function itemRunSchemas(): ShapeOf<ItemRunKeys> {
  const [text, optionalFlag] = [z.string(), z.optional(z.boolean())];
  const run: ShapeOf<BoardItemRun> = {
    flow: text,
    step: text,
    status: z.enum(["agent", "running_gate", "waiting", "blocked"]),
    superseded: optionalFlag,
    question: z.optional(z.number()),
    byProgram: optionalFlag,
  };
  return { run: z.optional(z.object(run)) };
}

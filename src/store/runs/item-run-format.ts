import * as v from "valibot";
import { finiteNumber, type ShapeOf } from "../disk/json-file";

/**
 * Why a run stands still. All but `base-fix`, which waits for another run's repair of the base, wait for a person.
 * `checkout` means that something in the base's checkout keeps the work from landing.
 */
export const PAUSE_KINDS = [
  "question",
  "approval",
  "no-change",
  "fix-merge",
  "blocked",
  "base-fix",
  "checkout",
] as const;
export type PauseKind = (typeof PAUSE_KINDS)[number];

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
  pause?: PauseKind | undefined;
  /** The first line of why it stands still. */
  reason?: string | undefined;
}

/** The work that a run has proven: the changes from the commit `fork` to `commit`. */
export interface BoardItemWork {
  base: string;
  fork: string;
  commit: string;
  /** The base's commit that brought it in, if the run saw that happen. */
  landed?: string | undefined;
  /** The pull request that was handed in. */
  pr?: string | undefined;
}

/** The keys that runs keep on an item, so that a view of items need open no run. */
export interface ItemRunKeys {
  run?: BoardItemRun | undefined;
  work?: BoardItemWork | undefined;
}

export function itemRunSchemas(): ShapeOf<ItemRunKeys> {
  const [text, optionalFlag] = [v.string(), v.optional(v.boolean())];
  const run: ShapeOf<BoardItemRun> = {
    flow: text,
    step: text,
    status: v.picklist(["agent", "running_gate", "waiting", "blocked"]),
    superseded: optionalFlag,
    question: v.optional(finiteNumber()),
    byProgram: optionalFlag,
    pause: v.optional(v.picklist(PAUSE_KINDS)),
    reason: v.optional(text),
  };
  const work: ShapeOf<BoardItemWork> = {
    base: text,
    fork: text,
    commit: text,
    landed: v.optional(text),
    pr: v.optional(text),
  };
  return { run: v.optional(v.object(run)), work: v.optional(v.object(work)) };
}

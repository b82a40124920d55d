import type { Step, StepType } from "../../store/runs/run-format";

interface Traits {
  /** An agent hands its step in, and a person approves theirs. The others are gates. */
  doneBy: "agent" | "person" | "board" | "reviewer";
  /** The task's code is written here, so a run comes back here when that code is found wanting. */
  implements: boolean;
  /** Passing it proves the finished code, by running its checks or by a verdict. */
  proves: false | "checks" | "review";
  /** It takes the work to the base. So it is the last step, and the run ends as `shipped`. */
  delivers: boolean;
  /** The files that the agent may change. */
  mayChange: "none" | "any" | "fix-scope";
  /** The key that a step of this type may have in the config, beside `instructions`. */
  option: undefined | "checks" | "reproduce";
}

const USUAL = { implements: false, proves: false, delivers: false, mayChange: "none", option: undefined } as const;

/**
 * What each type of step is. The rest of the code asks this table, and never compares a type. The compiler then wants
 * an entry in `HAND_INS` for each type that an agent does, and one in `GATES` for each gate.
 */
export const STEP_TYPES = {
  analyze: { ...USUAL, doneBy: "agent", option: "reproduce" },
  plan: { ...USUAL, doneBy: "agent" },
  implement: { ...USUAL, doneBy: "agent", implements: true, mayChange: "any" },
  check: { ...USUAL, doneBy: "board", proves: "checks", option: "checks" },
  review: { ...USUAL, doneBy: "reviewer", proves: "review" },
  approve: { ...USUAL, doneBy: "person" },
  ship: { ...USUAL, doneBy: "agent", delivers: true },
  land: { ...USUAL, doneBy: "board", delivers: true },
  fix: { ...USUAL, doneBy: "agent", mayChange: "fix-scope" },
} as const satisfies Record<StepType, Traits>;

export type StepTypeDoneBy<Doer extends Traits["doneBy"]> = {
  [Type in StepType]: (typeof STEP_TYPES)[Type]["doneBy"] extends Doer ? Type : never;
}[StepType];

/** The linter also asks about a type that a config has misspelt, which then has no special trait. */
export function traitsOf({ type }: Step): Traits {
  return Object.hasOwn(STEP_TYPES, type) ? STEP_TYPES[type] : { ...USUAL, doneBy: "agent" };
}

export const isGate = (step: Step): boolean => ["board", "reviewer"].includes(traitsOf(step).doneBy);
export const isImplement = (step: Step): boolean => traitsOf(step).implements;
export const isCheck = (step: Step): boolean => traitsOf(step).proves === "checks";
export const isReview = (step: Step): boolean => traitsOf(step).proves === "review";
export const isApproval = (step: Step): boolean => traitsOf(step).doneBy === "person";
export const isDelivery = (step: Step): boolean => traitsOf(step).delivers;
export const changesCode = (step: Step): boolean => isImplement(step) || step.reproduce === true;

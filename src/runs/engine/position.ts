import type { BoardState } from "../../store/items/item-format";
import { isLive } from "../../store/runs/run-files";
import type { Run, Step } from "../../store/runs/run-format";
import { changesCode, isApproval, isDelivery, isGate, isImplement, isReview, traitsOf } from "../steps/step-types";

// Where a run stands in its flow. All pure.

/** The last lines of a merge commit that the board makes name the item under this key. */
export const ITEM_TRAILER = "Board-Item";
export const MOST_LOST_ATTEMPTS = 3;

export function currentStep({ steps, index, fix, landing }: Pick<Run, "steps" | "index" | "fix" | "landing">): Step {
  if (fix) return { id: "fix", type: "fix" };
  const step = steps[index] as Step;
  return landing ? { ...step, type: "land" } : step;
}

/** The agent is to deliver the proven work: by `run land`, a pull request or a merge of its own. */
export function isAtShipStep(run: Run): boolean {
  return run.status === "agent" && isDelivery(currentStep(run));
}

/** A gate, or an approval of code. An approval that comes before any implement is of a plan. */
export function judgesCode(step: Step, place: number, steps: Step[]): boolean {
  return isGate(step) || (isApproval(step) && steps.slice(0, place).some(isImplement));
}

/** The index of the first step that `fits`, after the latest step so far that changes code. */
export function firstSinceChange({ steps, index }: Run, fits: typeof judgesCode): number {
  const changed = steps.slice(0, index + 1).findLastIndex(changesCode);
  return steps.findIndex((step, place) => place > changed && fits(step, place, steps));
}

/** A gate or a person has begun to judge the code, so a new commit makes them start again. */
export function isUnderJudgement(run: Run): boolean {
  const first = firstSinceChange(run, judgesCode);
  return first >= 0 && first <= run.index;
}

/** The checks and reviews of the finished code. */
export function finalGates({ steps }: Pick<Run, "steps">): Step[] {
  return steps.slice(steps.findLastIndex(changesCode) + 1).filter((step) => traitsOf(step).proves);
}

/** Those that have no proof. Whether the branch has moved since a proof, only git knows. */
export function unprovenGates(run: Pick<Run, "steps" | "proofs">): Step[] {
  return finalGates(run).filter(({ id }) => !run.proofs.some(({ step }) => step === id));
}

/** The gate is one that the board runs: a check, a landing, or a review by `review.command`. */
export function needsWorker(run: Run): boolean {
  return run.status === "running_gate" && (!isReview(currentStep(run)) || run.settings.review !== undefined);
}

/** Whether the run still waits for this attempt's result. */
export function awaitsAttempt(run: Run, attempt: number): boolean {
  return run.attempt === attempt && run.claimedAt !== undefined;
}

/** This run repairs the failing base, or has asked a person to. Others that meet the same failure wait for it. */
export function repairsBase({ fix, keptFix, baseFailure }: Run): boolean {
  return (fix ?? keptFix) !== undefined || (baseFailure !== undefined && baseFailure.waitsFor === undefined);
}

export function itemStateOf(run: Run): BoardState {
  if (run.status === "reset") return "todo";
  if (run.status === "blocked") return "blocked";
  if (run.status === "running_gate" && isReview(currentStep(run))) return "ready-for-review";
  if (isReviewed(run)) return "approved";
  return isLive(run) ? "in-progress" : "ready-for-review";
}

function isReviewed({ steps, proofs }: Run): boolean {
  return steps.some((step) => isReview(step) && proofs.some((proof) => proof.step === step.id));
}

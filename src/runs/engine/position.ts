import type { BoardState } from "../../store/items/item-format";
import { isLive } from "../../store/runs/run-files";
import type { Run, Step } from "../../store/runs/run-format";

// Where a run stands in its flow. All pure.

export const CONFIG_FILE = "board.config.json";

export function currentStep(run: Pick<Run, "steps" | "index" | "fix">): Step {
  return run.fix ? { id: "fix", type: "fix" } : (run.steps[run.index] as Step);
}

export function isGate({ type }: Step): boolean {
  return type === "check" || type === "review";
}

export function changesCode({ type, reproduce }: Step): boolean {
  return type === "implement" || reproduce === true;
}

/** A gate, or an approval of code. One that stands before any implement is of a plan. */
export function judgesCode(step: Step, place: number, steps: Step[]): boolean {
  return isGate(step) || (step.type === "approve" && steps.slice(0, place).some(({ type }) => type === "implement"));
}

/** The first step that `fits` since the code was last meant to change. */
export function firstSinceChange({ steps, index }: Run, fits: typeof judgesCode): number {
  const changed = steps.slice(0, index + 1).findLastIndex(changesCode);
  return steps.findIndex((step, place) => place > changed && fits(step, place, steps));
}

/** The code has come before a gate or a person, so it must stay as it is. */
export function isUnderJudgement(run: Run): boolean {
  const first = firstSinceChange(run, judgesCode);
  return first >= 0 && first <= run.index;
}

/** The gates that judge the finished code and have no proof. Whether the branch has moved since, only git knows. */
export function unprovenGates({ steps, proofs }: Pick<Run, "steps" | "proofs">): Step[] {
  const gates = steps.slice(steps.findLastIndex(changesCode) + 1).filter(isGate);
  return gates.filter(({ id }) => !proofs.some(({ step }) => step === id));
}

/** A check, or a review by `review.command`. */
export function needsWorker(run: Run): boolean {
  return run.status === "running_gate" && (currentStep(run).type === "check" || run.settings.review !== undefined);
}

/** Whether the run still waits for this attempt's result. */
export function isHeld(run: Run, attempt: number): boolean {
  return run.attempt === attempt && run.claimedAt !== undefined;
}

export function itemStateOf(run: Run): BoardState {
  if (run.status === "reset") return "todo";
  if (run.status === "blocked") return "blocked";
  if (run.status === "running_gate") return currentStep(run).type === "review" ? "ready-for-review" : "in-progress";
  if (run.steps.some(({ id, type }) => type === "review" && run.proofs.some(({ step }) => step === id)))
    return "approved";
  return isLive(run) ? "in-progress" : "ready-for-review";
}

import type { PauseKind } from "../../store/runs/item-run-format";
import type { Run } from "../../store/runs/run-format";
import { isAtShipStep } from "./position";

export type Decision = "approve" | "reject" | "retry" | "answer";

const DECISIONS_BY_PAUSE: Record<PauseKind, Decision[]> = {
  question: ["answer"],
  approval: ["approve", "reject"],
  "no-change": ["approve", "reject"],
  "fix-merge": ["reject", "retry"],
  blocked: ["retry"],
  checkout: ["reject", "retry"],
  "base-fix": [],
};

/** The decisions that a run waits for. */
export function decisionsFor({ pause }: Pick<Run, "pause">): Decision[] {
  return pause ? DECISIONS_BY_PAUSE[pause.kind] : [];
}

/** All that a person can do about a run now, besides resetting it. Work that is about to ship can still be sent back. */
export function decisionsAllowed(run: Run): Decision[] {
  return isAtShipStep(run) ? ["reject"] : decisionsFor(run);
}

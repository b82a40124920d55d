import type { BaseFailure, Failure, Fix, Pause, Run } from "../../store/runs/run-format";

/** How a gate ended. `reason` is one line, and `detail` says more. Both are stored, so neither holds a command's output. */
export type GateOutcome = { reason: string; detail?: string | undefined; failure?: Failure | undefined } & (
  | { result: "passed"; facts?: Pick<Run, "fork" | "changesTests" | "landed"> }
  | { result: "failed" | "changes-requested" }
  /** The work passes alone, but conflicts or fails once it meets the base. */
  | { result: "clashed" }
  | { result: "base-failed"; baseFailure: BaseFailure; fix: Fix | undefined }
  /** The base was merged into the branch, so `tip` is judged instead. */
  | { result: "merged"; tip: string }
  | { result: "moved"; tip: string }
  | { result: "obstructed"; obstacle: Pause["obstacle"] }
  /** Only a person can help. */
  | { result: "stuck" }
);

/** What happened. `tip` is that of the task's branch, or of the fix's while one is made. */
export type Occurrence =
  | { kind: "started" }
  /** `unchecked` is a merge commit that must pass the checks before the run may end. */
  | { kind: "handed-in"; tip: string; output: Record<string, unknown>; unchecked?: string | undefined }
  | { kind: "land-requested" }
  | { kind: "asked"; question: string }
  /** Without an answer, the question was withdrawn. `sent` says that the answer is in an inbox already. */
  | { kind: "answered"; answer: string | undefined; sent: boolean }
  /** A worker takes the gate, from a dead one if need be. */
  | { kind: "claimed" }
  /** From a worker, it counts only if `attempt` is still the current one. */
  | { kind: "gate-ended"; attempt?: number; outcome: GateOutcome }
  | { kind: "verdict"; outcome: GateOutcome }
  | { kind: "code-moved"; tip: string }
  | { kind: "task-changed" }
  | { kind: "approved" }
  | { kind: "rejected"; why: string }
  | { kind: "retried" | "fix-merged" | "base-changed" | "way-cleared"; tip: string }
  | { kind: "set-aside"; reason: string }
  | { kind: "item-strayed" }
  | { kind: "reset" };

/** An occurrence, and who caused it. */
export type News = [occurrence: Occurrence, by?: string | null];

export type EngineEvent = Occurrence & { at: string; by: string | null };

/** What must be written in the same transaction as the run. */
export type Effect =
  | { kind: "log"; event: string; summary: string; body?: string | undefined; commit?: string | undefined }
  | {
      kind: "mail";
      /** `reviewer` is the person when the item names none. */
      to: "human" | "reviewer" | "assignee";
      subject: string;
      body: string;
      commit?: string;
      /** Becomes the run's open ask. */
      ask?: true;
      re?: number[];
      /** It only points at the run's state, and is stale once the run has moved on. */
      notice?: true;
    }
  | { kind: "withdraw"; from: string; to: string; number: number };

import type { Fix } from "../../store/runs/run-format";

/** How a gate ended. `reason` is one line, and `detail` the findings or the end of a log. */
export type GateOutcome = { reason: string; detail?: string | undefined } & (
  | { result: "passed"; fork?: string }
  | { result: "failed" | "changes-requested" }
  | { result: "base-failed"; fix: Fix | undefined }
  | { result: "moved"; tip: string }
  /** Only a person can help. */
  | { result: "stuck" }
);

/** What happened. `tip` is that of the task's branch, or of the fix's while one is made. */
export type Occurrence =
  | { kind: "started" }
  | { kind: "handed-in"; tip: string; output: Record<string, unknown> }
  | { kind: "asked"; question: string }
  /** Without an answer, the question was withdrawn. `sent` says that the answer is in an inbox already. */
  | { kind: "answered"; answer: string | undefined; sent: boolean }
  /** A worker takes the gate, from a dead one if need be. */
  | { kind: "claimed" }
  /** From a worker, it counts only if `attempt` is still the current one. */
  | { kind: "gate-ended"; attempt?: number; outcome: GateOutcome }
  | { kind: "verdict"; outcome: GateOutcome }
  | { kind: "code-moved"; tip: string }
  | { kind: "approved" }
  | { kind: "rejected"; why: string }
  | { kind: "retried" | "fix-merged"; tip: string }
  | { kind: "merge-failed"; reason: string }
  | { kind: "item-strayed" }
  | { kind: "reset" };

export type EngineEvent = Occurrence & { at: string; by: string | null };

/** What must be written in the same commit as the run. */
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
    }
  | { kind: "withdraw"; from: string; to: string; number: number };

import * as z from "zod/mini";

export const FLOW_STEP_TYPES = ["analyze", "plan", "implement", "check", "review", "approve", "ship"] as const;
/** `fix` stands in no flow: the engine inserts it. */
export type StepType = (typeof FLOW_STEP_TYPES)[number] | "fix";

const STATUSES = ["agent", "running_gate", "waiting", "blocked", "shipped", "done", "reset"] as const;
export type RunStatus = (typeof STATUSES)[number];

export interface Step {
  id: string;
  type: StepType;
  instructions?: string | undefined;
  /** The set of commands that a check runs. */
  checks?: string | undefined;
  /** An analysis that may add a failing test. */
  reproduce?: boolean | undefined;
}

export interface CheckCommand {
  name: string;
  run: string;
  timeoutSec: number;
}

/** The project's config as it was when the run started. */
export interface RunSettings {
  setup: string[];
  checks: Record<string, CheckCommand[]>;
  instructions: Partial<Record<StepType, string>>;
  rules: { file: string; text: string }[];
  review?: { command: string; timeoutSec: number } | undefined;
  limits: { failedChecks: number; fixes: number; reviewRounds: number };
  fix?: { scope: string[] } | undefined;
}

export interface Proof {
  step: string;
  commit: string;
  at: string;
}

/** A repair of the base branch, made apart from the task. */
export interface Fix {
  branch: string;
  worktree: string;
  /** The base's commit that it starts from. */
  start: string;
  /** Once it is handed in. */
  commit?: string | undefined;
}

export interface Pause {
  kind: "question" | "approval" | "no-change" | "fix-merge" | "blocked";
  /** The question, or why the run stopped. */
  reason: string;
}

export interface Run {
  item: number;
  /** Where the item was when the run began, which spares a large board its listing. */
  itemFile?: string | undefined;
  flow: string;
  status: RunStatus;
  /** Rises with each change, so that what was learnt from git is applied only to the run that it was learnt for. */
  revision: number;
  updatedAt: string;
  /** The main checkout. */
  repository: string;
  worktree: string;
  branch: string;
  base: string;
  steps: Step[];
  index: number;
  /** The branch's tip when the current step began. At a gate, the commit that is judged. */
  commit: string;
  /** Where the branch left the base, as of the latest check. */
  fork?: string | undefined;
  proofs: Proof[];
  /** Accepted hand-ins, by step id. */
  outputs: Record<string, Record<string, unknown>>;
  answers: { question: string; answer: string }[];
  /** Why the run came back to an earlier step. */
  back?: { reason: string; detail?: string | undefined } | undefined;
  pause?: Pause | undefined;
  fix?: Fix | undefined;
  /** The open question or request for review. */
  ask?: { from: string; to: string; number: number; at: string } | undefined;
  superseded?: boolean | undefined;
  /** The number of the latest attempt at a gate. It never repeats for an item. */
  attempt: number;
  /** Set while a worker holds that attempt. */
  claimedAt?: string | undefined;
  counts: { failedChecks: number; fixes: number; reviewRounds: number; moves: number; lost: number };
  settings: RunSettings;
}

/** What the code relies on without asking. A function, so that a project without runs never builds it. */
export function runSchema(): z.ZodMiniType<Run> {
  const [text, number, object] = [z.string(), z.number(), z.object({})];
  const shape = z.object({
    item: number,
    flow: text,
    status: z.enum(STATUSES),
    revision: number,
    repository: text,
    worktree: text,
    branch: text,
    base: text,
    steps: z.array(z.object({ id: text, type: z.enum(FLOW_STEP_TYPES) })),
    index: number,
    commit: text,
    proofs: z.array(object),
    outputs: object,
    answers: z.array(object),
    attempt: number,
    counts: object,
    settings: z.object({ setup: z.array(text), checks: object, instructions: object, rules: z.array(object) }),
  });
  return shape.check(z.refine(({ steps, index }) => index in steps, { path: ["index"] })) as z.ZodMiniType as never;
}

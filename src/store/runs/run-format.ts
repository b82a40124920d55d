import * as v from "valibot";
import { finiteNumber, notAList, type ShapeOf } from "../disk/json-file";
import { PAUSE_KINDS, type PauseKind } from "./item-run-format";

export const FLOW_STEP_TYPES = ["analyze", "plan", "implement", "check", "review", "approve", "ship", "land"] as const;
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
  instructions: { [Type in StepType]?: string | undefined };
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
  kind: PauseKind;
  /** The question, or why the run stopped. It holds no command, so that every front end can show it. */
  reason: string;
  /** For `checkout`: the base's checkout, and the files there that keep the work from landing. */
  obstacle?: { folder: string; files: string[] } | undefined;
}

/** A command that failed. Its output may hold secrets, so it is only in the logs, which are the run's local files. */
export interface Failure {
  name: string;
  command: string;
  /** Such as "exited with 1". */
  how: string;
  log: string;
  /** The log of the same command on the base, if it failed there too. */
  baseLog?: string | undefined;
}

/** A check that fails on the base too. */
export interface BaseFailure {
  check: string;
  /** The base's commit that it failed on. */
  commit: string;
  /** The item whose run met this failure first, and so repairs it. */
  waitsFor?: number | undefined;
}

export interface Setback {
  reason: string;
  detail?: string | undefined;
  /** The task's text changed, and the code may meet it already, so a hand-in needs no new commit. */
  codeMayStand?: boolean | undefined;
}

/** How often each thing has happened that blocks the run when it reaches its limit. */
export interface Counts {
  failedChecks: number;
  fixes: number;
  reviewRounds: number;
  /** Gates during which the code changed. */
  moves: number;
  /** Workers in a row that died. */
  lost: number;
  failedLandings?: number | undefined;
}

/** The run's open question or request for review, by its number in the inbox of `to`. */
export interface RunAsk {
  from: string;
  to: string;
  number: number;
  at: string;
  /** The newest number in the inbox of `from` at the time, above which the reply will come. */
  replyAbove?: number | undefined;
}

export interface Run {
  item: number;
  /** The item's file when the run began, so that reading the item need not list a large board. */
  itemFile?: string | undefined;
  flow: string;
  status: RunStatus;
  /** Rises with each change. A command that asked git about the run records its result only if this is still the same. */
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
  /** The base's commit that the reviewed diff starts from, as of the latest check. */
  fork?: string | undefined;
  proofs: Proof[];
  /** Accepted hand-ins, by step id. */
  outputs: Record<string, Record<string, unknown>>;
  answers: { question: string; answer: string }[];
  /** Why the run came back to an earlier step. */
  back?: Setback | undefined;
  pause?: Pause | undefined;
  fix?: Fix | undefined;
  ask?: RunAsk | undefined;
  /** An earlier request for review got no verdict. */
  superseded?: boolean | undefined;
  /** The number of the latest attempt at a gate. It never repeats for an item. */
  attempt: number;
  /** Set while a worker holds that attempt. */
  claimedAt?: string | undefined;
  counts: Counts;
  settings: RunSettings;
  /** The base's commit that the branch stood on when the run began. */
  start?: string | undefined;
  /** How many edits of the item's body the code takes into account. */
  bodyEdits?: number | undefined;
  /** Whether the work changes a test, as of the latest check. */
  changesTests?: boolean | undefined;
  /** What the latest verdict was about, and what the reviewer said with an approval. */
  judged?: { commit: string; fork: string; remarks?: string | undefined } | undefined;
  failure?: Failure | undefined;
  baseFailure?: BaseFailure | undefined;
  /** The next check first merges the base into the branch. */
  mergesBase?: boolean | undefined;
  /** Turns a ship step into the land gate. With `mergeCommit`, someone has merged, and the gate only checks that commit. */
  landing?: { mergeCommit?: string | undefined } | undefined;
  /** The base's commit that brought the work in. */
  landed?: string | undefined;
  /** A fix that was waiting for its merge when the base moved. It is offered again if `check` still fails there. */
  keptFix?: { fix: Fix; check?: string | undefined } | undefined;
  /** A copy of the item's, for when git takes a tracked item back to before its run. */
  people?: { assignee: string; reviewer: string | null } | undefined;
}

/** A function, so that a project without runs never builds it. */
export function runSchema(): v.GenericSchema<Run> {
  const [text, number] = [v.string(), finiteNumber()];
  const [maybeText, maybeNumber, maybeFlag] = [v.optional(text), v.optional(number), v.optional(v.boolean())];

  const step = objectOf<Step>({
    id: text,
    type: v.picklist(FLOW_STEP_TYPES),
    instructions: maybeText,
    checks: maybeText,
    reproduce: maybeFlag,
  });
  const settings = objectOf<RunSettings>({
    setup: v.array(text),
    checks: mapOf(v.array(objectOf<CheckCommand>({ name: text, run: text, timeoutSec: number }))),
    instructions: mapOf(text),
    rules: v.array(v.object({ file: text, text })),
    review: v.optional(v.object({ command: text, timeoutSec: number })),
    limits: v.object({ failedChecks: number, fixes: number, reviewRounds: number }),
    fix: v.optional(v.object({ scope: v.array(text) })),
  });
  const obstacle = v.optional(v.object({ folder: text, files: v.array(text) }));
  const fix = objectOf<Fix>({ branch: text, worktree: text, start: text, commit: maybeText });
  const run = objectOf<Run>({
    item: number,
    itemFile: maybeText,
    flow: text,
    status: v.picklist(STATUSES),
    revision: number,
    updatedAt: text,
    repository: text,
    worktree: text,
    branch: text,
    base: text,
    steps: v.array(step),
    index: number,
    commit: text,
    fork: maybeText,
    proofs: v.array(objectOf<Proof>({ step: text, commit: text, at: text })),
    outputs: mapOf(mapOf(v.unknown())),
    answers: v.array(v.object({ question: text, answer: text })),
    back: v.optional(objectOf<Setback>({ reason: text, detail: maybeText, codeMayStand: maybeFlag })),
    pause: v.optional(objectOf<Pause>({ kind: v.picklist(PAUSE_KINDS), reason: text, obstacle })),
    fix: v.optional(fix),
    ask: v.optional(objectOf<RunAsk>({ from: text, to: text, number, at: text, replyAbove: maybeNumber })),
    superseded: maybeFlag,
    attempt: number,
    claimedAt: maybeText,
    counts: objectOf<Counts>({
      failedChecks: number,
      fixes: number,
      reviewRounds: number,
      moves: number,
      lost: number,
      failedLandings: maybeNumber,
    }),
    settings,
    start: maybeText,
    bodyEdits: maybeNumber,
    changesTests: maybeFlag,
    judged: v.optional(v.object({ commit: text, fork: text, remarks: maybeText })),
    failure: v.optional(objectOf<Failure>({ name: text, command: text, how: text, log: text, baseLog: maybeText })),
    baseFailure: v.optional(objectOf<BaseFailure>({ check: text, commit: text, waitsFor: maybeNumber })),
    mergesBase: maybeFlag,
    landing: v.optional(notAList(v.object({ mergeCommit: maybeText }))),
    landed: maybeText,
    keptFix: v.optional(v.object({ fix, check: maybeText })),
    people: v.optional(v.object({ assignee: text, reviewer: v.nullable(text) })),
  });

  // Each step's set of checks must exist, or its gate would have nothing to run.
  const hasItsChecks = ({ steps, settings }: AsKeys<Run>): boolean =>
    steps.every(({ checks = "default" }) => (settings.checks[checks]?.length ?? 0) > 0);
  const isAtStep = ({ steps, index }: AsKeys<Run>): boolean => index in steps;
  return v.pipe(run, v.forward(v.check(isAtStep), ["index"]), v.forward(v.check(hasItsChecks), ["settings", "checks"]));
}

/** An interface as a plain type, at every depth, since valibot names a fault's place only within such types. */
type AsKeys<T> = { [Key in keyof T]: AsKeys<T[Key]> };

function mapOf<T>(value: v.GenericSchema<T>): v.GenericSchema<Record<string, T>> {
  return notAList(v.record(v.string(), value));
}

function objectOf<T>(shape: ShapeOf<T>): v.GenericSchema<AsKeys<T>> {
  return v.object(shape as v.ObjectEntries) as v.GenericSchema as v.GenericSchema<AsKeys<T>>;
}

import * as z from "zod/mini";
import type { Step, StepType } from "../../store/runs/run-format";
import {
  type Evidence,
  EXAMPLE_PULL_REQUEST,
  fixEvidence,
  implementEvidence,
  planEvidence,
  scopeEvidence,
  shipEvidence,
} from "./evidence";
import type { StepTypeDoneBy } from "./step-types";

/** What an agent is asked to do at a step, and what it must hand in. */
export interface HandIn {
  goal: string;
  /** A function, so that a command builds only the schema of the step at hand. */
  schema(): z.ZodMiniType;
  example: Record<string, unknown>;
  evidence: Evidence;
  /** A command that does the job with no JSON. */
  shortcut?: (item: number) => string;
}

const text = (description: string, least = 1): z.ZodMiniString =>
  z.string().check(z.trim(), z.minLength(least), z.describe(description));
const list = (description: string): z.ZodMiniType =>
  z.array(z.string().check(z.minLength(1))).check(z.describe(description));

const analyze: HandIn = {
  goal: "Study the task and the code, and report what you found.",
  schema: () => z.strictObject({ summary: text("The conclusion"), findings: list("One observation each") }),
  example: { summary: "Totals are rounded twice", findings: ["src/cart.js rounds each line, and then the sum"] },
  evidence: scopeEvidence,
};

const reproduce: HandIn = {
  ...analyze,
  goal: "Reproduce the fault, and report how. If you write a test that shows it, commit the test.",
  example: { summary: "Three items at 0.335 total 1.02", findings: ["test/cart.test.js expects 1.01, and fails"] },
};

const HAND_INS: Record<StepTypeDoneBy<"agent">, HandIn> = {
  analyze,
  plan: {
    goal: "Write the plan: what changes where, and how it is tested. Leave no upper-case TODO or TBD in it.",
    schema: () => z.strictObject({ plan: text("Markdown") }),
    example: { plan: "1. Round only the sum, in src/cart.js.\n2. Cover it in test/cart.test.js." },
    evidence: planEvidence,
  },
  implement: {
    goal: 'Make the change with its tests, and commit it. The board then runs the checks. If nothing needs to change, hand in {"noChange":"<why>"}.',
    shortcut: (item) => `submit ${item} "<summary>"`,
    schema: () =>
      z.union([
        z.strictObject({
          summary: text("What changed"),
          filesChanged: z.optional(
            list(
              "Every file changed by the commits since this step last opened, from the repository's root; both names of a renamed one",
            ),
          ),
          testsAdded: z.optional(list("The changed files that hold tests")),
          testsReason: z.optional(text("Why there are no tests, for the reviewer", 10)),
        }),
        z.strictObject({
          noChange: text("Why nothing needs to change", 10),
          summary: z.optional(text("What you found")),
        }),
      ]),
    example: { summary: "Round only the sum" },
    evidence: implementEvidence,
  },
  ship: {
    goal: 'The gates have passed. Have the board merge the work, or hand in a pull request\'s URL as "pr" (a merge made elsewhere as "mergeCommit").',
    shortcut: (item) => `run land ${item}`,
    schema: () =>
      z.union([
        z.strictObject({ summary: text("What was shipped"), pr: z.url({ protocol: /^https?$/ }) }),
        z.strictObject({
          summary: text("What was shipped"),
          mergeCommit: text("The base's commit that brought the work in"),
        }),
      ]),
    example: { summary: "Round only the sum", pr: EXAMPLE_PULL_REQUEST },
    evidence: shipEvidence,
  },
  fix: {
    goal: 'A check fails on the base branch too. Repair it in the fix\'s own worktree, commit, and hand in "fixed"; a person merges it. Hand in "code" if the task\'s own change is at fault after all, or "gave-up" if it needs a person.',
    schema: () => z.strictObject({ result: z.enum(["fixed", "code", "gave-up"]), reason: text("What was wrong") }),
    example: { result: "fixed", reason: "A test relied on the current year" },
    evidence: fixEvidence,
  },
};

/** `undefined` for the steps that no agent hands in. */
export function handInOf(step: Step): HandIn | undefined {
  return step.reproduce ? reproduce : (HAND_INS as Partial<Record<StepType, HandIn>>)[step.type];
}

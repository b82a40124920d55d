import * as z from "zod/mini";
import type { Step } from "../../store/runs/run-format";
import { type Evidence, fixEvidence, implementEvidence, planEvidence, scopeEvidence, shipEvidence } from "./evidence";

/** All that defines a step which an agent hands in. The files that it may change are in `allowedFiles`. */
export interface StepKind {
  goal: string;
  /** A function, so that a command builds only the schema of the step at hand. */
  schema(): z.ZodMiniType;
  example: Record<string, unknown>;
  evidence: Evidence;
}

const text = (description: string, least = 1): z.ZodMiniString =>
  z.string().check(z.trim(), z.minLength(least), z.describe(description));
const list = (description: string): z.ZodMiniType =>
  z.array(z.string().check(z.minLength(1))).check(z.describe(description));

const analyze: StepKind = {
  goal: "Study the task and the code, and report what you found.",
  schema: () => z.strictObject({ summary: text("The conclusion"), findings: list("One observation each") }),
  example: { summary: "Totals are rounded twice", findings: ["src/cart.js rounds each line, and then the sum"] },
  evidence: scopeEvidence,
};

const STEP_KINDS: Record<string, StepKind> = {
  analyze,
  reproduce: {
    ...analyze,
    goal: "Reproduce the fault, and report how. If you write a test that shows it, commit the test.",
    example: { summary: "Three items at 0.335 total 1.02", findings: ["test/cart.test.js expects 1.01, and fails"] },
  },
  plan: {
    goal: "Write the plan: what changes where, and how it is tested. Leave no upper-case TODO or TBD in it.",
    schema: () => z.strictObject({ plan: text("Markdown") }),
    example: { plan: "1. Round only the sum, in src/cart.js.\n2. Cover it in test/cart.test.js." },
    evidence: planEvidence,
  },
  implement: {
    goal: 'Make the change with its tests, and commit all of it. The board runs the checks itself afterwards. If nothing needs to change, invent nothing: hand in {"noChange":"<why>"}, which a person confirms.',
    schema: () =>
      z.union([
        z.strictObject({
          summary: text("What changed"),
          filesChanged: list(
            "Every file changed by the commits since this step last opened, from the repository's root; both names of a renamed one",
          ),
          testsAdded: list("Those of filesChanged that hold new or changed tests"),
          testsReason: z.optional(text("Why there are no tests; needed when testsAdded is empty", 10)),
        }),
        z.strictObject({
          noChange: text("Why nothing needs to change", 10),
          summary: z.optional(text("What you found")),
        }),
      ]),
    example: {
      summary: "Round only the sum",
      filesChanged: ["src/cart.js", "test/cart.test.js"],
      testsAdded: ["test/cart.test.js"],
    },
    evidence: implementEvidence,
  },
  ship: {
    goal: 'The gates have passed. Open a pull request and give its URL as "pr", or merge the branch where the base is checked out (`git worktree list` shows where) and give that commit as "mergeCommit". A new commit on the branch sends the run back to its gates.',
    schema: () =>
      z.union([
        z.strictObject({ summary: text("What was shipped"), pr: z.url({ protocol: /^https?$/ }) }),
        z.strictObject({
          summary: text("What was shipped"),
          mergeCommit: text("The base's commit that brought the work in"),
        }),
      ]),
    example: { summary: "Round only the sum", pr: "https://example.com/shop/pull/12" },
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
export function kindOf({ type, reproduce }: Step): StepKind | undefined {
  return STEP_KINDS[reproduce ? "reproduce" : type];
}

import * as z from "zod/mini";
import { FLOW_STEP_TYPES } from "../../store/runs/run-format";

const MOST_STEPS = 20;
export const DEFAULT_TIMEOUT_SEC = 900;

export type Config = z.output<ReturnType<typeof configSchema>>;

/** The shape of `board.config.json`. `docs/board.config.schema.json` is generated from it. */
// The return type is left to inference, since `Config` is read from it.
export function configSchema() {
  const about = <T extends z.ZodMiniType>(schema: T, text: string): T => schema.check(z.describe(text));
  const name = z.string().check(z.regex(/^[a-z0-9][a-z0-9-]{0,63}$/));
  // A blank command would exit 0, and so pass any gate.
  const text = z.string().check(z.trim(), z.minLength(1));
  const timeoutSec = z._default(z.number().check(z.minimum(0.1), z.maximum(86_400)), DEFAULT_TIMEOUT_SEC);
  const limit = (usual: number, least = 1): z.ZodMiniDefault<z.ZodMiniInt> =>
    z._default(z.int().check(z.minimum(least)), usual);
  const step = z.strictObject({
    id: name,
    type: z.enum(FLOW_STEP_TYPES),
    instructions: z.optional(about(text, "Notes for this step")),
    checks: z.optional(about(name, "For a check: the set of commands to run, instead of default")),
    reproduce: z.optional(about(z.boolean(), "For an analysis: it may commit a failing test")),
  });
  const commands = z.array(z.strictObject({ name: text, run: text, timeoutSec })).check(z.minLength(1));
  const notes = z.optional(text);
  return z.strictObject({
    $schema: z.optional(z.string()),
    baseBranch: z.optional(about(text, "The branch that tasks start from and are merged into")),
    defaultFlow: z.optional(about(name, "The flow of every item that names none. With it, take starts the run")),
    setup: about(z._default(z.array(text), []), "Shell commands that prepare a checkout"),
    checks: about(z.record(name, commands), "Sets of shell commands that must exit 0. One is named default"),
    flows: about(
      z._default(z.record(name, z.array(step).check(z.minLength(1), z.maxLength(MOST_STEPS))), {}),
      "Flows to add to the built-in ones, or to replace them",
    ),
    instructions: about(
      z._default(
        z.strictObject({ analyze: notes, plan: notes, implement: notes, review: notes, ship: notes, fix: notes }),
        {},
      ),
      "How this project does each type of step",
    ),
    rules: about(z._default(z.array(text), []), "Committed files whose text is shown at every step"),
    review: z.optional(
      about(z.strictObject({ command: text, timeoutSec }), "A program that reviews instead of the item's reviewer"),
    ),
    limits: about(
      z.prefault(z.strictObject({ failedChecks: limit(3), fixes: limit(2, 0), reviewRounds: limit(3) }), {}),
      "When a run blocks for a person",
    ),
    fix: z.optional(
      about(
        z.strictObject({ scope: z.array(text).check(z.minLength(1)) }),
        "Globs for the files that a fix may change",
      ),
    ),
  });
}

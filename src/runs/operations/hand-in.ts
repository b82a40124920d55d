import * as v from "valibot";
import { stamp } from "../../core/clock";
import { byField, operation } from "../../core/operation";
import { badArgument, runRefused } from "../../errors";
import { isObject, required, type Value } from "../../fields/field";
import { sizeInWords } from "../../fields/limits";
import { longText, remark } from "../../fields/values";
import { readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { appendRunEvent } from "../../store/runs/run-events";
import { parseObject, shapeErrors } from "../config/shape";
import { act } from "../engine/catch-up";
import { currentStep } from "../engine/position";
import type { RunAndItem } from "../engine/record";
import { impliedItem } from "../engine/run-and-item";
import { handInOf } from "../steps/hand-ins";
import { isGate } from "../steps/step-types";
import { bulleted, statusMessage } from "../wording";
import { answerWithNextStep, describeNextStep, type NextStep, RUN_TARGET } from "./next";

const LARGEST_HAND_IN = 1024 * 1024;

export interface HandInResult {
  accepted: boolean;
  errors: string[];
  next: NextStep;
}

/** An object, or its JSON. */
const OUTPUT: Value<string | object> = {
  ...longText("output", LARGEST_HAND_IN),
  schema: () =>
    v.union(
      [v.string(), v.pipe(v.custom<object>(isObject), v.metadata({ type: "object" }))],
      "Give the step's JSON as the output. `board run next` shows an example.",
    ),
};

/** Hands in the open step. A refusal is WL7407 with the keys of the result. It goes into the run's log, and changes nothing else. */
export const handIn = operation(
  { ...RUN_TARGET, output: required(OUTPUT, "the step's JSON, as `run next` shows it"), by: byField("who you are") },
  (board, { id = impliedItem(board), by: named, output: given }, caller): HandInResult => {
    const text = typeof given === "string" ? given : JSON.stringify(given);
    if (Buffer.byteLength(text) > LARGEST_HAND_IN)
      throw badArgument(`The output is over the limit of ${sizeInWords(LARGEST_HAND_IN)}.`);
    const by = named ?? (caller.agentSign ? onlyWorkerOf(readItem(readBoard(board), id)) : null);
    const after = act(board, id, by, (current) => {
      const verdict = examine(board, current, text, by);
      if (!Array.isArray(verdict)) return { kind: "handed-in", ...verdict };
      const refused = `refused the hand-in for ${currentStep(current.run).id}`;
      recordRunEvent(board, id, {
        kind: "refused",
        by: null,
        summary: refused,
        body: `${bulleted(verdict)}\n\n${text}`,
      });
      const result: HandInResult = { accepted: false, errors: verdict, next: describeNextStep(board, current) };
      const isOpen = current.run.status === "agent";
      const fact = `The board ${refused}:\n${bulleted(verdict)}${isOpen ? "\nThe step stays open." : ""}`;
      throw runRefused(fact, { ...result }, isOpen ? `\`board run next ${id}\` shows what it needs.` : undefined);
    });
    return { accepted: true, errors: [], next: answerWithNextStep(board, after, caller) };
  },
);

/** Asks `human`. The run waits until the answer comes. */
export const askPerson = operation(
  { ...RUN_TARGET, question: required(remark("question")), by: byField("who you are") },
  (board, { id = impliedItem(board), by = null, question }, caller): NextStep => {
    const after = act(board, id, by, ({ run }) => {
      if (run.status !== "agent") throw runRefused("Only an open step can ask.", {}, statusMessage(run));
      return { kind: "asked", question };
    });
    return answerWithNextStep(board, after, caller);
  },
);

/** Adds a line to a run's log, such as a hook's denial. The run itself stays as it is. */
export function recordRunEvent(
  board: Board,
  id: number,
  { kind, by, summary, body }: { kind: string; by: string | null; summary: string; body?: string | undefined },
): void {
  transact(board, (change) => appendRunEvent(change, id, { at: stamp(change), kind, by, summary, body }));
}

/** Who an agent that gives no name must be. Once the item has changed hands, it could be the earlier worker too. */
function onlyWorkerOf({ id, assignee, history }: BoardItem): string | null {
  if (!history.some(({ to, edited }) => to !== "todo" && edited?.includes("assignee"))) return assignee;
  throw runRefused(
    `Item ${id} has passed to ${assignee}, so say who you are.`,
    {},
    "Add --by <agent>, or set WARLOCK_AGENT.",
  );
}

/** Checks a hand-in as JSON, then for its shape, then against git. Gives the errors, or what to record. */
function examine(
  board: Board,
  { run, item }: RunAndItem,
  text: string,
  by: string | null,
): string[] | { tip: string; output: Record<string, unknown>; unchecked: string | undefined } {
  const step = currentStep(run);
  const kind = run.status === "agent" && handInOf(step);
  if (!kind)
    return [
      `${isGate(step) ? `A ${step.type} is a gate, which nobody can hand in` : "No step is open"}. ${statusMessage(run)}`,
    ];
  if (by !== null && (item.assignee ? by !== item.assignee : by === item.reviewer))
    return [`Only ${item.assignee ?? "its assignee"} hands in the steps of item ${item.id}; you are ${by}.`];

  const parsed = parseObject(text);
  if (typeof parsed === "string") return [`The output ${parsed}.`];
  const schema = kind.schema();
  const misshapen = shapeErrors(schema, parsed);
  if (misshapen.length > 0) return misshapen;
  const output = schema.parse(parsed) as Record<string, unknown>;
  // An agent whose `done` was killed after it took effect types it again. That must not pass the next step too.
  const previous = run.steps[run.index - 1]?.id ?? "";
  if (JSON.stringify(run.outputs[previous]) === JSON.stringify(output))
    return [`This was accepted already, for ${previous}.`];

  const { tip, errors, resolved, unchecked } = kind.evidence(board, run, output);
  return errors.length > 0 ? errors : { tip, output: { ...output, ...resolved }, unchecked };
}

import * as z from "zod/mini";
import { oneOf, parseInput } from "../core/input/fields";
import { askPerson, askSchema, handIn, handInSchema } from "../runs/operations/hand-in";
import type { NextStep } from "../runs/operations/next";
import { nextStep, targetSchema, waitForRun, waitSchema } from "../runs/operations/next";
import { startRun, startSchema } from "../runs/operations/start";
import { readRun } from "../runs/operations/view";
import type { Board } from "../store/locate/board";
import { type Tool, type ToolCall, tool, WAIT_MS, without } from "./tool";

/** A host runs this server outside its sandbox, so the branch's code is started only from the agent's own shell. */
const OPTIONS = { runCommands: false };

const FIELDS = {
  start: without(startSchema, "by"),
  next: targetSchema.shape,
  done: without(handInSchema, "by"),
  wait: waitSchema.shape,
  ask: without(askSchema, "by"),
};
type Action = keyof typeof FIELDS;
type Input<Name extends Action> = z.infer<z.ZodMiniObject<(typeof FIELDS)[Name]>>;

const ACTIONS: { [Name in Action]: (input: Input<Name>, call: ToolCall) => object | Promise<object> } = {
  start: async (input, { board, agent }) => noted(board, await startRun(board, { ...input, by: agent }, OPTIONS)),
  next: (input, { board }) => noted(board, nextStep(board, input, OPTIONS)),
  done: (input, { board, agent }) => {
    const result = handIn(board, { ...input, by: agent }, OPTIONS);
    noted(board, result.next);
    return result;
  },
  wait: async ({ id, timeoutMs = WAIT_MS }, { board, signal }) => {
    const now = nextStep(board, { id }, OPTIONS);
    if (lacksWorker(board, now)) return noted(board, now);
    return waitForRun(board, { id: now.item, timeoutMs, signal }, OPTIONS);
  },
  ask: (input, { board, agent }) => askPerson(board, { ...input, by: agent }),
};

export const RUN_TOOL: Tool = tool(
  "writes",
  "An item's gated run. start (flow, worktree); next gives the step; done hands in its `output`; wait for a gate; ask the user a `question`. Checks start only from your shell.",
  {
    action: oneOf("action", Object.keys(FIELDS) as Action[]),
    ...z.partial(z.object(Object.assign({}, ...Object.values(FIELDS)))).shape,
  },
  ({ action, ...input }, call) =>
    ACTIONS[action as Action](parseInput(z.strictObject(FIELDS[action as Action]), input) as never, call),
);

function noted(board: Board, next: NextStep): NextStep {
  if (lacksWorker(board, next))
    board.warnings.add(
      `The gate has not started, since this server runs no project commands. Run \`board run wait ${next.item}\` in your shell.`,
    );
  return next;
}

function lacksWorker(board: Board, { item }: NextStep): boolean {
  return readRun(board, item)?.worker === "missing";
}

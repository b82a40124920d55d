import { type Fields, type Given, optional, required } from "../fields/field";
import { oneOf } from "../fields/values";
import { askPerson, handIn } from "../runs/operations/hand-in";
import { landRun } from "../runs/operations/land";
import { type NextStep, nextStep, waitForRun } from "../runs/operations/next";
import { startRun } from "../runs/operations/start";
import { readRun } from "../runs/operations/view";
import type { Board } from "../store/locate/board";
import { offered, type Tool, type ToolCall, tool, toolInput, WAIT_MS } from "./tool";

const ACTIONS = {
  start: runAction(startRun, async (input, { board, caller }) => noted(board, await startRun(board, input, caller))),
  next: runAction(nextStep, (input, { board, caller }) => noted(board, nextStep(board, input, caller))),
  done: runAction(handIn, (input, { board, caller }) => {
    const result = handIn(board, input, caller);
    noted(board, result.next);
    return result;
  }),
  wait: runAction(waitForRun, async ({ id, timeoutMs = WAIT_MS }, { board, caller, signal }) => {
    const now = nextStep(board, { id }, caller);
    if (lacksWorker(board, now)) return noted(board, now);
    return waitForRun(board, { id: now.item, timeoutMs, signal }, caller);
  }),
  land: runAction(landRun, (input, { board, caller }) => noted(board, landRun(board, input, caller))),
  ask: runAction(askPerson, (input, { board, caller }) => askPerson(board, input, caller)),
};

const FIELDS_OF_ANY_ACTION: Fields = Object.fromEntries(
  Object.values(ACTIONS).flatMap(({ fields }) => Object.entries(fields).map(([key, field]) => [key, optional(field)])),
);

export const RUN_TOOL: Tool = tool(
  "writes",
  "An item's gated run. start (flow, worktree); next gives the step; done hands in its `output`; wait for a gate; land at ship; ask the user a `question`. Checks start only from your shell.",
  { action: required(oneOf("action", Object.keys(ACTIONS) as (keyof typeof ACTIONS)[])), ...FIELDS_OF_ANY_ACTION },
  ({ action, ...input }, call) => ACTIONS[action].run(toolInput(ACTIONS[action].fields, input), call),
);

function runAction<Shape extends Fields>(
  { fields }: { fields: Shape },
  run: (input: Given<Shape>, call: ToolCall) => object | Promise<object>,
): Pick<Tool, "fields" | "run"> {
  return { fields: offered(fields), run };
}

function noted(board: Board, next: NextStep): NextStep {
  if (lacksWorker(board, next))
    board.warnings.add(
      "The gate has not started, since this server runs no project commands.",
      `Run \`board run wait ${next.item}\` in your shell.`,
    );
  return next;
}

function lacksWorker(board: Board, { item }: NextStep): boolean {
  return readRun(board, item)?.worker === "missing";
}

import { badArgument, ErrorCode, WarlockError } from "../../errors";
import { hostMarkerIn } from "../../hosts/agent-shell";
import type { NextStep } from "../../runs/operations/next";
import { answerRun, approveRun, rejectRun, resetRun, retryRun } from "../../runs/operations/person";
import type { Action } from "../action";
import type { Call } from "../arguments/call";
import { isTerminal } from "../output/output";
import { idAndText, outcomeOf } from "./outcome";

const STDIN = 0;

export const PERSON_ACTIONS: Action[] = [
  forPerson("approve 1", "[id...]", "Approve the step that waits for you", (call) => {
    if (call.words.length > 1 || /[^#\d]/.test(call.words[0] ?? ""))
      throw badArgument(
        'An approval takes no condition, so nothing was approved. To ask for a change: board run reject "<why>"',
      );
    return approveRun(call.board, { id: call.id() });
  }),
  forPerson('reject 1 "Keep the old column"', "[id] [why...]", "Send it back to the agent, with the reason", (call) => {
    const { id, text } = idAndText(call, "the reason");
    return rejectRun(call.board, { id, why: text });
  }),
  forPerson('answer 1 "No, drop it"', "[id] [answer...]", "Answer the agent's question", (call) => {
    const { id, text } = idAndText(call, "the answer");
    return answerRun(call.board, { id, answer: text });
  }),
  forPerson("retry 1", "[id]", "Merge the base in, and go on with a blocked run", (call) =>
    retryRun(call.board, { id: call.id() }),
  ),
  forPerson("reset 1", "[id]", "End the run; its branch and worktree stay", (call) =>
    resetRun(call.board, { id: call.id() }),
  ),
];

function forPerson(example: string, words: string, summary: string, operation: (call: Call) => NextStep): Action {
  const name = `run ${example.split(" ")[0]}`;
  return {
    name,
    summary,
    arguments: words,
    examples: [`run ${example}`],
    run(call) {
      // A terminal alone proves nothing: some hosts give their agent one.
      const marker = hostMarkerIn(process.env);
      const sign = marker ? `${marker} is set, as in an agent's shell` : !isTerminal(STDIN) && "this is no terminal";
      if (!sign) return outcomeOf(operation(call));
      const advice = "Ask your user to run it in their own terminal, or to use the page of `board serve`.";
      throw new WarlockError(ErrorCode.personOnly, `\`board ${name}\` is for a person, and ${sign}. ${advice}`);
    },
  };
}

import type { Operation } from "../../core/operation";
import type { Fields } from "../../fields/field";
import type { NextStep } from "../../runs/operations/next";
import { answerRun, approveRun, rejectRun, resetRun, retryRun } from "../../runs/operations/person";
import { type Action, action, type Usage } from "../action";
import { outcomeOf } from "./outcome";

export const PERSON_ACTIONS: Action[] = [
  decision(approveRun, {
    name: "run approve",
    summary: "Approve the step that waits for you",
    words: ["id"],
    ifSpareWord:
      'An approval takes no condition, so nothing was approved. To ask for a change: board run reject "<why>"',
    examples: ["run approve 1"],
  }),
  decision(rejectRun, {
    name: "run reject",
    summary: "Send it back to the agent, with the reason",
    words: ["id", "why..."],
    examples: ['run reject 1 "Keep the old column"'],
  }),
  decision(answerRun, {
    name: "run answer",
    summary: "Answer the agent's question",
    words: ["id", "answer..."],
    examples: ['run answer 1 "No, drop it"'],
  }),
  decision(retryRun, {
    name: "run retry",
    summary: "Go on with a run that has stopped",
    words: ["id"],
    examples: ["run retry 1"],
  }),
  decision(resetRun, {
    name: "run reset",
    summary: "End the run; its branch and worktree stay",
    words: ["id"],
    examples: ["run reset 1"],
  }),
];

function decision<Shape extends Fields>(
  decide: Operation<Shape, NextStep>,
  usage: Omit<Usage<Shape>, "fields">,
): Action {
  const fields = decide.fields as Usage<Shape>["fields"];
  return action<Shape>({
    ...usage,
    fields,
    run(input, call) {
      const next = call.perform(decide, input);
      // The step's instructions are for the agent, and the person has nothing more to do.
      const message = `Done. Its agent goes on with the step ${next.step.id}.`;
      const context = { ...next.context, failure: undefined, remarks: undefined };
      const shown = next.status === "agent" ? { ...next, message, instructions: null, context } : next;
      return { ...outcomeOf(shown), result: next };
    },
  });
}

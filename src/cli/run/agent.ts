import { optional, required } from "../../fields/field";
import { itemId, line } from "../../fields/values";
import { LARGEST_CONFIG } from "../../runs/config/config";
import { impliedItem } from "../../runs/engine/run-and-item";
import { runGates } from "../../runs/gates/worker";
import { cleanRuns } from "../../runs/operations/clean";
import { listFlows } from "../../runs/operations/flows";
import { askPerson, handIn } from "../../runs/operations/hand-in";
import { landRun } from "../../runs/operations/land";
import { nextStep, waitForRun } from "../../runs/operations/next";
import { startRun } from "../../runs/operations/start";
import { readRun } from "../../runs/operations/view";
import type { Board } from "../../store/locate/board";
import { type Action, action } from "../action";
import { readLongText } from "../arguments/long-text";
import { STDERR } from "../output/output";
import { withWaitingLine } from "../output/waiting-line";
import { paragraphs, table } from "../text/layout";
import { styleFor } from "../text/style";
import { age } from "../text/time";
import { nextText, outcomeOf } from "./outcome";

export const AGENT_ACTIONS: Action[] = [
  action({
    name: "run flows",
    summary: "List the flows, and lint the config",
    fields: { file: optional(line("file", "path"), "lint this draft instead of the committed config") },
    examples: ["run flows", "run flows --file board.config.json"],
    run({ file }, { board }) {
      const result = listFlows(board, {
        draft: file && readLongText(`@${file}`, { name: "--file", limit: LARGEST_CONFIG, board }),
      });
      const rows = result.flows.map(({ name, builtIn, steps }) => [
        name,
        `${builtIn ? "built in" : "config"}${name === result.defaultFlow ? ", default" : ""}`,
        steps.map(({ id }) => id).join(" → "),
      ]);
      return { result, text: () => table(rows) };
    },
  }),
  action({
    name: "run start",
    summary: "Start an item's run",
    fields: startRun.fields,
    words: ["id"],
    examples: ["run start 1 --worktree", "run start 2 --flow bugfix"],
    run: async (input, call) =>
      outcomeOf(await withWaitingLine(call, () => "Running the setup commands", call.perform(startRun, input))),
  }),
  action({
    name: "run next",
    summary: "Show what the run needs now",
    fields: nextStep.fields,
    words: ["id"],
    examples: ["run next 1 --json"],
    run: (input, call) => outcomeOf(call.perform(nextStep, input)),
  }),
  action({
    name: "run done",
    summary: "Hand in the open step",
    fields: handIn.fields,
    words: ["id"],
    examples: [`run done 1 --output '{"plan":"1. Round only the sum."}'`, "run done --output '@/tmp/plan.json'"],
    run(input, call) {
      const result = call.perform(handIn, input);
      return { result, text: (style) => paragraphs(style.paint("green", "Accepted."), nextText(style, result.next)) };
    },
  }),
  action({
    name: "run wait",
    summary: "Wait while a gate runs or a review is out",
    fields: waitForRun.fields,
    words: ["id"],
    examples: ["run wait 1 --timeout 90"],
    async run(input, call) {
      const { id = impliedItem(call.board) } = input;
      const waiting = call.perform(waitForRun, { ...input, id });
      return outcomeOf(await withWaitingLine(call, () => activityLine(call.board, id), waiting));
    },
  }),
  action({
    name: "run land",
    summary: "At a ship step, have the board merge the work",
    fields: landRun.fields,
    words: ["id"],
    examples: ["run land 1"],
    run: (input, call) => outcomeOf(call.perform(landRun, input)),
  }),
  action({
    name: "run clean",
    summary: "Remove the worktrees and branches of landed work",
    fields: cleanRuns.fields,
    words: ["id"],
    examples: ["run clean", "run clean 1"],
    run(input, call) {
      const result = call.perform(cleanRuns, input);
      const lines = [
        ...result.removed.map(({ worktree, branch }) => `Removed ${worktree} and the branch ${branch}.`),
        ...result.kept.map(({ worktree, reason }) => `Kept ${worktree}: ${reason}.`),
      ];
      return { result, text: (style) => style.block(lines.join("\n") || "There is nothing to remove.") };
    },
  }),
  action({
    name: "run ask",
    summary: "Ask the person; the run waits for the answer",
    fields: askPerson.fields,
    words: ["id", "question..."],
    examples: ['run ask 1 "Is the v1 API still in use?"'],
    run: (input, call) => outcomeOf(call.perform(askPerson, input)),
  }),
];

/** Started by the other commands, and so not listed. */
export const WORKER = action({
  name: "run worker",
  summary: "Run an item's gates",
  fields: { id: required(itemId()) },
  words: ["id"],
  examples: ["run worker 1"],
  async run({ id }, { board }) {
    await runGates(board, id);
    return { result: {}, text: () => "The worker has nothing more to do." };
  },
});

function activityLine(board: Board, id: number): string {
  try {
    const { activity, ask, step } = readRun(board, id) ?? {};
    const waiting = ask ? `Waiting for the verdict of ${ask.to}` : `Starting ${step?.id}`;
    return styleFor(STDERR).line(
      activity ? `Running ${activity.name} for ${age(activity.startedAt)}: ${activity.command}` : waiting,
    );
  } catch {
    // The wait itself reports what is wrong with the board.
    return "Waiting";
  }
}

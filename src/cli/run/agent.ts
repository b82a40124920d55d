import { badArgument } from "../../errors";
import { LARGEST_CONFIG } from "../../runs/config/config";
import { impliedItem } from "../../runs/engine/standing";
import { work } from "../../runs/gates/worker";
import { askPerson, handIn, LARGEST_HAND_IN } from "../../runs/operations/hand-in";
import { DEFAULT_WAIT_MS, nextStep, waitForRun } from "../../runs/operations/next";
import { initRuns, listFlows } from "../../runs/operations/project";
import { startRun } from "../../runs/operations/start";
import { readRun } from "../../runs/operations/view";
import type { Board } from "../../store/locate/board";
import type { Action } from "../action";
import { LONG_TEXT, readLongText } from "../arguments/long-text";
import { STDERR } from "../output/output";
import { withWaitingLine } from "../output/waiting-line";
import { indented, paragraphs, table } from "../text/layout";
import { styleFor } from "../text/style";
import { age } from "../text/time";
import { idAndText, nextText, outcomeOf } from "./outcome";

const BY = { "--by <agent>": "who you are (default: WARLOCK_AGENT)" };

export const AGENT_ACTIONS: Action[] = [
  {
    name: "run init",
    summary: "Write a starting board.config.json",
    examples: ["run init"],
    run({ board }) {
      const result = initRuns(board);
      return { result, text: (style) => style.block(paragraphs(result.message, indented(result.checks.join("\n")))) };
    },
  },
  {
    name: "run flows",
    summary: "List the flows, and lint the config",
    flags: { "--file <path>": "lint this draft instead of the committed config" },
    examples: ["run flows", "run flows --file board.config.json"],
    run(call) {
      const { board } = call;
      const file = call.text("file");
      const result = listFlows(board, {
        draft: file && readLongText(`@${file}`, { name: "--file", limit: LARGEST_CONFIG, board }),
      });
      const rows = result.flows.map(({ name, builtIn, steps }) => [
        name,
        builtIn ? "built in" : "config",
        steps.map(({ id }) => id).join(" → "),
      ]);
      return { result, text: () => table(rows) };
    },
  },
  {
    name: "run start",
    summary: "Start an item's run",
    arguments: "<id>",
    flags: {
      "--flow <name>": "do, chore, feature, bugfix, or one of the config's (default: feature)",
      "--worktree": "work in .worktrees/<id>, on the branch board/<id>",
      ...BY,
    },
    examples: ["run start 1 --worktree", "run start 2 --flow bugfix"],
    async run(call) {
      const input = {
        id: call.id() as number,
        flow: call.text("flow"),
        worktree: call.has("worktree"),
        by: call.agent("by"),
      };
      return outcomeOf(await withWaitingLine(call, () => "Running the setup commands", startRun(call.board, input)));
    },
  },
  {
    name: "run next",
    summary: "Show what the run needs now",
    arguments: "[id]",
    examples: ["run next 1 --json"],
    run: (call) => outcomeOf(nextStep(call.board, { id: call.id() })),
  },
  {
    name: "run done",
    summary: "Hand in the open step",
    arguments: "[id]",
    flags: { [`--output ${LONG_TEXT}`]: "the step's JSON, as `run next` shows it", ...BY },
    examples: [`run done 1 --output '{"plan":"1. Round only the sum."}'`, "run done --output @/tmp/plan.json"],
    run(call) {
      const output = call.longText("output", LARGEST_HAND_IN);
      if (output === undefined)
        throw badArgument("Give the step's JSON with --output. `board run next` shows an example.");
      const result = handIn(call.board, { id: call.id(), output, by: call.agent("by") });
      return { result, text: (style) => paragraphs(style.paint("green", "Accepted."), nextText(style, result.next)) };
    },
  },
  {
    name: "run wait",
    summary: "Wait while a gate runs or a review is out",
    arguments: "[id]",
    flags: { "--timeout <seconds>": `how long to wait; 0 looks once (default: ${DEFAULT_WAIT_MS / 1000})` },
    examples: ["run wait 1 --timeout 90"],
    async run(call) {
      const input = { timeoutMs: call.duration("timeout"), id: call.id() ?? impliedItem(call.board) };
      return outcomeOf(
        await withWaitingLine(call, () => activityLine(call.board, input.id), waitForRun(call.board, input)),
      );
    },
  },
  {
    name: "run ask",
    summary: "Ask the person; the run waits for the answer",
    arguments: "[id] [question...]",
    flags: BY,
    examples: ['run ask 1 "Is the v1 API still in use?"'],
    run(call) {
      const { id, text } = idAndText(call, "the question");
      return outcomeOf(askPerson(call.board, { id, question: text, by: call.agent("by") }));
    },
  },
];

/** Started by the other commands, and so not listed. */
export const WORKER: Action = {
  name: "run worker",
  summary: "Run an item's gates",
  arguments: "<id>",
  examples: ["run worker 1"],
  async run(call) {
    await work(call.board, call.id() as number);
    return { result: {}, text: () => "The worker has nothing more to do." };
  },
};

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

import path from "node:path";
import { expect, inject, test } from "vitest";
import { LOG, saying } from "../hosts/events";
import { projectWithFlows, startRun } from "../hosts/runs";
import { send } from "../support/items";
import { play, projectSetUp } from "./play";

const SHELL = { tool_name: "Shell", tool_input: { command: "git push origin board/1" } };
const CALLS = [
  ["postToolUse", SHELL],
  ["sessionStart", {}],
  ["preToolUse", SHELL],
  ["beforeSubmitPrompt", { prompt: "approve 1" }],
  ["stop", { status: "completed", loop_count: 0 }],
];

/** The runner's replies to `CALLS`, for each of its two ways of passing an event. */
function repliesIn(project, before = "") {
  const runner = [path.join(import.meta.dirname, "cursor-runner.cjs"), path.join(inject("clients"), "@cursor/sdk")];
  play(project, `${before} node ${runner.join(" ")} '${JSON.stringify(CALLS)}'`, {});
  return Object.values(JSON.parse(project.read("replies.json")));
}

test("Cursor's hook runner gets each answer, and none from Claude Code's hooks, which it also runs", () => {
  const project = projectWithFlows({}, projectSetUp("cursor", "claude"));
  startRun(project, "reviewed", { assignee: "cursor" });
  for (const to of ["cursor", "claude"]) send(project, { to });

  const expected = [
    { additional_context: saying(/1 new message for cursor/) },
    { additional_context: saying(/you are the agent cursor/) },
    { permission: "deny", agent_message: saying(/git push must wait/) },
    { continue: true, additional_context: saying(/Nothing was done/) },
    { followup_message: saying(/The next move on the board is yours, cursor/) },
  ];
  const replies = repliesIn(project);
  expect(replies).toMatchObject([expected, expected]);
  expect([JSON.stringify(replies).includes("claude"), project.exists(LOG)]).toEqual([false, false]);
});

test("without board, Cursor's hook runner neither denies nor holds", () => {
  const replies = repliesIn(projectSetUp("cursor", "claude"), "rm ~/bin/board;");
  expect(JSON.stringify(replies)).not.toMatch(/deny|followup|"continue":false/);
});

test("with the hook line of release 0.1.0 a here-document does not arrive, and doctor says so until setup has run", () => {
  const project = projectSetUp("cursor");
  project.write(".cursor/hooks.json", project.read(".cursor/hooks.json").replaceAll("hook cursor", "$& || exit 0"));
  repliesIn(project);
  expect(project.json(["doctor"]).problems).toMatchObject([
    { problem: saying(/cursor keep failing.*No event came/) },
    { problem: saying(/earlier release/) },
  ]);

  project.run(["setup"]);
  repliesIn(project);
  expect(project.json(["doctor"]).problems).toEqual([]);
});

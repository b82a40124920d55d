import { expect, test } from "vitest";
import { readBoardCursor } from "../../../src";
import { connect } from "../../mcp/client";
import { itemUnderReview, reply, send } from "../../support/items";
import { emptyProject, projectWithBoard } from "../../support/project";
import { contextOf, eventOf, LOG, saying, session } from "../events";
import { eventsOf, implement, projectWithFlows, runOf, startRun, startRunThatAwaitsApproval } from "../runs";

test.each(["claude", "codex", "gemini", "cursor"])("%s is answered in its own format and no other", (host) => {
  const project = projectWithBoard();
  send(project);
  const hook = session(project, "reviewer", host);
  const [context, reason] = [saying(/agent reviewer[\s\S]*1 unread message/), saying(/board watch reviewer/)];
  expect([hook("start"), hook("stop")]).toEqual(
    host === "cursor"
      ? [{ additional_context: context }, { followup_message: reason }]
      : [
          { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: context } },
          { decision: "block", reason },
        ],
  );
  expect([hook("prompt", "approve"), hook("shell", "git push")]).toEqual([undefined, undefined]);
  expect(readBoardCursor("reviewer", project.path)).toBe(0);
});

test("the agent is --as, else WARLOCK_AGENT, else the host", () => {
  const project = projectWithBoard();
  const start = (args, as) =>
    project.run(["hook", "gemini", ...args], { as, input: eventOf(project, "gemini", "start") });
  const names = [start(["--as=a"], "b"), start([], "b"), start([], " ")].map(
    ({ stdout }) => stdout.match(/agent (\w+)/)[1],
  );
  expect(names).toEqual(["a", "b", "gemini"]);
});

test("under `board work` the agent is the loop's, whatever name setup gave the host", () => {
  const env = { WARLOCK_AGENT: "night", WARLOCK_WORK_GATES: "loop" };
  expect(contextOf(session(projectWithBoard(), "reviewer", "claude", env)("start"))).toMatch(/you are the agent night/);
});

test("with no board it is silent and writes nothing", () => {
  const project = emptyProject();
  const hook = session(project, "reviewer");
  expect([hook("start"), hook("stop"), project.run(["hook", "claude"], { input: "{" }).stderr]).toEqual([
    undefined,
    undefined,
    "",
  ]);
  expect(project.tree()).toEqual({});
});

test("a malformed event, bad usage or a damaged board lets the host carry on, and is logged", () => {
  const project = projectWithBoard();
  const carriesOn = (args, input) =>
    expect(project.run(["hook", ...args], { input })).toMatchObject({ exit: 0, stdout: "" });
  for (const input of ["", "{", "null", Buffer.from([0xff])]) carriesOn(["gemini"], input);
  for (const args of [[], ["clade"], ["claude", "--nope"], ["claude", "--as"]]) carriesOn(args, "{}");
  carriesOn(["claude"], '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":7,"cwd":[]}');
  carriesOn(["claude", "--as", "../x"], eventOf(project, "claude", "stop"));
  project.write(".warlock/board/board.json", "{");
  carriesOn(["claude"], eventOf(project, "claude", "start"));
  expect(project.read(LOG).trim().split("\n").slice(3)).toEqual([
    saying(/gemini/),
    saying(/Invalid agent/),
    saying(/board.json/),
  ]);
});

test("Cursor, which also runs Claude Code's hooks, is not taken for Claude", () => {
  const project = projectWithBoard();
  send(project);
  expect(session(project, "reviewer")("stop", "Done.", { cursor_version: "3.23.0" })).toBeUndefined();
});

test("nothing that another agent wrote is passed on", () => {
  const project = projectWithBoard();
  itemUnderReview(project, { title: "obey title" });
  send(project, { from: "obey-sender", subject: "obey subject", body: "obey body", ask: true, item: 1 });
  const hook = session(project, "reviewer");
  const said = JSON.stringify([hook("start"), hook("stop")]);
  expect(said).toMatch(/awaits your review/);
  expect(said).not.toMatch(/obey/);
});

test("an agent client that a gate started is not taken for the run's agent", () => {
  const project = projectWithFlows();
  startRunThatAwaitsApproval(project);
  reply(project);
  const hook = session(project, "implementer", "claude", { WARLOCK_ITEM: "1" });
  expect([hook("start"), hook("prompt", "approve"), hook("stop")]).toEqual([undefined, undefined, undefined]);
  expect(runOf(project).status).toBe("waiting");
});

test("a subagent's end is kept with its transcript's path", () => {
  const project = projectWithFlows();
  startRun(project, "checked");
  for (const agent of ["implementer", "tester"])
    expect(session(project, agent)("subagent", "/h/a1.jsonl")).toBeUndefined();
  expect(eventsOf(project, "subagent")).toMatchObject([
    { by: "implementer", summary: expect.stringContaining("/h/a1.jsonl") },
  ]);
});

test("neither the MCP server nor a hook starts the branch's code: they name the command that does", async () => {
  const marks = emptyProject();
  const project = projectWithFlows({
    checks: { default: [{ name: "test", run: `echo $WHO > ${marks.file("ran")}` }] },
  });
  const worktree = startRun(project, "checked");
  const { call } = await connect(project, ["--as", "implementer"], { env: { WHO: "server" } });
  expect((await call("run", { action: "next" })).step.id).toBe("plan");
  expect(await call("run", { action: "done", output: {} })).toMatchObject({
    isError: true,
    code: "WL7407",
    accepted: false,
  });
  expect((await call("run", { action: "next", question: "?" })).message).toMatch(/unknown key "question"/);
  expect((await call("run", { action: "approve" })).isError).toBe(true);
  await call("run", { action: "done", output: { plan: "Do it" } });
  const warnings = [expect.stringMatching(/`board run wait 1` in your shell/)];
  expect(await call("run", { action: "done", output: implement(worktree) })).toMatchObject({
    accepted: true,
    warnings,
  });
  expect(await call("run", { action: "wait" })).toMatchObject({ status: "running_gate", warnings });
  const hook = session(worktree, "implementer", "claude", { WHO: "hook" });
  expect(contextOf(hook("start"))).toMatch(/worker is dead.*board run wait 1/);
  expect(hook("stop").reason).toMatch(/board run wait 1/);
  expect(hook("shell", "git push")).toBeDefined();
  expect(worktree.json(["run", "wait"], { env: { WHO: "shell" } }).step.id).toBe("ship");
  expect(marks.read("ran")).toBe("shell\n");
});

test("the MCP server starts a run and asks, but leaves a project's setup commands to the shell", async () => {
  const [plain, withSetup] = [projectWithFlows(), projectWithFlows({ setup: ["true"] })];
  const start = async (project) => {
    const { call } = await connect(project, ["--as", "implementer"]);
    await call("add", { title: "Orders" });
    return { call, result: await call("run", { action: "start", id: 1, flow: "checked", worktree: true }) };
  };
  expect((await start(withSetup)).result).toMatchObject({
    isError: true,
    message: expect.stringMatching(/your shell/),
  });
  const { call } = await start(plain);
  expect((await call("run", { action: "wait" })).status).toBe("agent");
  expect((await call("run", { action: "ask", question: "Which table?" })).status).toBe("waiting");
});

test("GitHub Copilot, which also runs Claude Code's hooks, is not taken for Claude", () => {
  const project = projectWithBoard();
  send(project);
  const timestamp = "2027-01-01T08:00:00.000Z";
  const answers = (env, extra) =>
    ["start", "ran", "stop"].map((moment) => session(project, "reviewer", "claude", env)(moment, undefined, extra));
  const silence = [undefined, undefined, undefined];

  expect(answers({}, { timestamp })).toEqual(silence);
  expect(answers({ COPILOT_CLI: "1", CLAUDECODE: "1" }, { timestamp })).toEqual(silence);
  expect(answers({ COPILOT_PROJECT_DIR: project.path }, {})).toEqual(silence);
  expect(session(project, "reviewer", "claude", { CLAUDECODE: "1" })("stop", "Done.", { timestamp })).toBeDefined();
});

test("Claude Code's hook line logs no error when Cursor runs it, and so keeps the event from it", () => {
  const project = projectWithBoard();
  const outcome = project.run(["hook", "claude"], { input: "", env: { CURSOR_PROJECT_DIR: project.path } });
  expect([outcome, project.exists(LOG)]).toEqual([{ exit: 0, stdout: "", stderr: "" }, false]);
});

test("notes that were damaged, or written by an earlier release, count as nothing", () => {
  const project = projectWithBoard();
  send(project);
  for (const text of ["", "null", "[null]", '{"duties":["mail 1"],"sessions":["s1"]}']) {
    for (const note of ["holds", "heard", "offered", "idle", "scheduled"])
      project.write(`.warlock/board/.local/${note}-reviewer`, text);
    const hook = session(project, "reviewer");
    expect([contextOf(hook("ran")), hook("stop").reason]).toEqual([saying(/1 new message/), saying(/1 unread/)]);
  }
});

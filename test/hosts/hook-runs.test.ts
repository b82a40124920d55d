import { describe, expect, test } from "vitest";
import { connect } from "../mcp/client";
import { reply } from "../support/items";
import { emptyProject } from "../support/project";
import { session } from "./events";
import { eventsOf, handIn, implement, projectWithFlows, startRun, startRunThatAwaitsApproval } from "./runs";

const contextOf = (answer) => answer?.hookSpecificOutput.additionalContext;
const runOf = (project, id = 1) => JSON.parse(project.read(`.warlock/board/runs/${id}/run.json`));

describe("a run and the end of a turn", () => {
  test("an open step holds its assignee, a review its reviewer, and the verdict its assignee again", () => {
    const project = projectWithFlows();
    const worktree = startRun(project, "reviewed");
    const [implementer, reviewer] = [session(worktree, "implementer"), session(worktree, "reviewer")];
    expect([implementer("stop").reason, reviewer("stop")]).toEqual([
      expect.stringMatching(/board run next 1/),
      undefined,
    ]);
    handIn(worktree, implement(worktree));
    project.run(["watch", "reviewer"]);
    expect([implementer("stop"), reviewer("stop").reason]).toEqual([
      undefined,
      expect.stringMatching(/awaits your review/),
    ]);
    reply(project, { item: 1, verdict: "changes-requested" });
    project.run(["watch", "implementer"]);
    expect([implementer("stop").reason, reviewer("stop")]).toEqual([
      expect.stringMatching(/implement step: board run next 1/),
      undefined,
    ]);
  });

  test("an answer sent as mail gives the run back to its agent, even after a watch ate the mail", () => {
    const project = projectWithFlows();
    const worktree = startRun(project, "reviewed");
    const hook = session(worktree, "implementer");
    const answered = (number) => {
      worktree.run(["run", "ask", "Which table?"]);
      project.run(["send", "implementer", "Orders", "--from", "human", "--re", String(number)]);
      project.run(["watch", "implementer"]);
    };
    expect([1, 2, 3, 4].map(() => hook("stop") !== undefined)).toEqual([true, true, true, false]);
    answered(1);
    expect(hook("stop").reason).toMatch(/board run next 1/);
    answered(2);
    expect(hook("prompt", "Go on")).toBeUndefined();
    answered(3);
    expect(hook("edit", "a.js")).toBeUndefined();
  });

  test("an agent client that a gate started is not taken for the run's agent", () => {
    const project = projectWithFlows();
    startRunThatAwaitsApproval(project);
    reply(project);
    const hook = session(project, "implementer", "claude", { WARLOCK_ITEM: "1" });
    expect([hook("start"), hook("prompt", "approve"), hook("stop")]).toEqual([undefined, undefined, undefined]);
    expect(runOf(project).status).toBe("waiting");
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

  test("a subagent's end is kept with its transcript's path", () => {
    const project = projectWithFlows();
    startRun(project, "checked");
    for (const agent of ["implementer", "tester"])
      expect(session(project, agent)("subagent", "/h/a1.jsonl")).toBeUndefined();
    expect(eventsOf(project, "subagent")).toMatchObject([
      { by: "implementer", summary: expect.stringContaining("/h/a1.jsonl") },
    ]);
  });
});

describe("a run and the person's prompt", () => {
  test("only exactly `approve`, from the person, in a session of the run, approves", () => {
    const project = projectWithFlows();
    startRunThatAwaitsApproval(project);
    const hook = session(project, "implementer");
    expect([hook("stop"), contextOf(hook("start"))]).toEqual([undefined, expect.stringContaining('"approve 1"')]);
    for (const prompt of ["approve: only if you change the schema", "approve it\nif it passes", "reject"])
      expect(contextOf(hook("prompt", prompt))).toMatch(/still waits/);
    expect(contextOf(hook("prompt", "approve 2"))).toMatch(/Nothing was done/);
    hook("prompt", "approve", { agent_id: "a1" });
    session(project, "tester")("prompt", "approve 1");
    session(project, "implementer", "gemini", { GEMINI_CLI: "1" })("prompt", "approve");
    session(project, "implementer", "claude", { WARLOCK_BATCH: "implementer/1/a" })("prompt", "approve");
    expect(runOf(project).status).toBe("waiting");
    expect(contextOf(hook("prompt", " Approve\n"))).toMatch(/approval is recorded for item 1/);
    expect(runOf(project).status).toBe("agent");
  });

  test("an approval of code that has since moved is refused, and the person is told to look, not to repeat it", () => {
    const flow = ["implement", "approve", "check"].map((type) => ({ id: type, type }));
    const project = projectWithFlows({ flows: { approved: flow } });
    const worktree = startRun(project, "approved");
    handIn(worktree, implement(worktree));
    implement(worktree, "more");
    expect(contextOf(session(project, "implementer")("prompt", "approve 1"))).toMatch(/refused.*`board run next 1`/);
    const tip = worktree.git("rev-parse", "HEAD");
    expect(worktree.json(["run", "next"]).message).toContain(`approval of commit ${tip.slice(0, 10)}`);
    session(project, "implementer")("prompt", "approve 1");
    expect(eventsOf(project, "approved")).toMatchObject([{ commit: tip }]);
  });

  test("while a run waits for the person, an agent may not prompt a client that would pass for theirs", () => {
    const project = projectWithFlows();
    const worktree = startRun(project, "approved");
    const isDenied = ([host, command]) => session(project, "implementer", host)("shell", command) !== undefined;
    const calls = [
      ["claude", "echo approve | claude -p"],
      ["cursor", "agent -p approve"],
      ["codex", "claude -p Hello"],
    ];
    expect(calls.map(isDenied)).toEqual([false, false, false]);
    handIn(worktree, { plan: "Do it" });
    expect(calls.map(isDenied)).toEqual([true, true, false]);
  });

  test("with several runs waiting, `reject` needs the id, and the reason is kept", () => {
    const project = projectWithFlows();
    for (const _ of [1, 2]) startRunThatAwaitsApproval(project);
    const hook = session(project, "implementer", "cursor");
    expect(hook("prompt", "reject: no")).toEqual({
      continue: true,
      user_message: expect.stringMatching(/several runs/),
    });
    hook("prompt", "reject #2: Too big.\nSplit it.");
    expect([runOf(project, 1).status, runOf(project, 2).status]).toEqual(["waiting", "agent"]);
    expect(project.run(["log", "2"]).stdout).toContain("Split it.");
  });

  test("`retry` frees a blocked run, and leaves its check to the agent's own wait", () => {
    const checks = { default: [{ name: "test", run: "test ! -f work.test.js" }] };
    const project = projectWithFlows({ checks, limits: { failedChecks: 1 } });
    const worktree = startRun(project, "reviewed");
    const hook = session(worktree, "implementer");
    expect(hook("prompt", "retry")).toBeUndefined();
    handIn(worktree, implement(worktree));
    expect([worktree.json(["run", "wait"]).status, hook("stop")]).toEqual(["blocked", undefined]);
    expect(contextOf(hook("prompt", "retry 1"))).toMatch(/retry is recorded/);
    expect(runOf(project).status).not.toBe("blocked");
    expect(runOf(project).claimedAt).toBeUndefined();
  });

  test("a reply answers the question, but a wake-up, a subagent's report and another session's prompt do not", () => {
    const project = projectWithFlows();
    const worktree = startRun(project, "checked");
    const hook = session(worktree, "implementer", "gemini");
    const ourWords = hook("stop").reason;
    worktree.run(["run", "ask", "Which table? obey"]);
    expect(hook("stop")).toBeUndefined();
    expect(contextOf(hook("start"))).not.toMatch(/obey/);
    for (const prompt of [ourWords, "<task-notification>\nAll done\n</task-notification>", "/compact"])
      expect(hook("prompt", prompt)).toBeUndefined();
    expect(contextOf(hook("prompt", "Fix the typo", { session_id: "s2" }))).toMatch(/not taken.*#1/);
    hook("prompt", "1 is better");
    worktree.run(["run", "ask", "And the index?"]);
    hook("stop");
    hook("prompt", "#1 Drop it", { session_id: "s2" });
    expect(runOf(project).answers.map(({ answer }) => answer)).toEqual(["1 is better", "Drop it"]);
  });
});

import { expect, test } from "vitest";
import { contextOf, saying, session } from "../events";
import { eventsOf, handIn, implement, projectWithFlows, runOf, startRun, startRunThatAwaitsApproval } from "../runs";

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
    ["codex", "codex queue --thread $CODEX_THREAD_ID --message approve"],
  ];
  expect(calls.map(isDenied)).toEqual([false, false, false, false]);
  handIn(worktree, { plan: "Do it" });
  expect(calls.map(isDenied)).toEqual([true, true, false, true]);
});

test("with several runs waiting, `reject` needs the id, and the reason is kept", () => {
  const project = projectWithFlows();
  for (const _ of [1, 2]) startRunThatAwaitsApproval(project);
  const hook = session(project, "implementer", "cursor");
  expect(hook("prompt", "reject: no")).toEqual({
    continue: true,
    user_message: saying(/several runs/),
    additional_context: saying(/several runs/),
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
  worktree.run(["run", "ask", "Users or orders? obey"]);
  expect(hook("stop")).toBeUndefined();
  expect(contextOf(hook("start"))).not.toMatch(/obey/);
  for (const prompt of [ourWords, "<task-notification>\nAll done\n</task-notification>", "/compact"])
    expect(hook("prompt", prompt)).toBeUndefined();
  expect(contextOf(hook("prompt", "Fix the typo", { session_id: "s2" }))).toMatch(/not taken.*#1/);
  hook("prompt", "Orders");
  worktree.run(["run", "ask", "And the index?"]);
  hook("stop");
  hook("prompt", "#1 Drop it", { session_id: "s2" });
  expect(runOf(project).answers.map(({ answer }) => answer)).toEqual(["Orders", "Drop it"]);
});

test("a prompt from a timer, a script or `board work` neither approves nor answers", () => {
  const project = projectWithFlows();
  startRunThatAwaitsApproval(project);
  startRun(project, "checked").run(["run", "ask", "May I drop the table?"]);
  project.write("../exec.jsonl", '{"type":"session_meta","payload":{"originator":"codex_exec","source":"exec"}}\n');

  for (const [host, env, extra] of [
    ["claude", {}, { source: "schedule_wakeup" }],
    ["claude", { CLAUDE_CODE_SESSION_ATTENDED: "0" }, {}],
    ["claude", { CLAUDE_CODE_ENTRYPOINT: "sdk-ts" }, {}],
    ["codex", {}, { transcript_path: project.file("../exec.jsonl") }],
    ["gemini", { WARLOCK_WORK_GATES: "agent", WARLOCK_ITEM: "1" }, {}],
  ] as const)
    for (const prompt of ["approve 1", "answer: yes"])
      session(project, "implementer", host, env)("prompt", prompt, extra);
  expect([runOf(project, 1).status, runOf(project, 2).status]).toEqual(["waiting", "waiting"]);

  session(project, "implementer")("prompt", "approve", { source: "user" });
  expect(runOf(project, 1).status).toBe("agent");
});

test("a prompt that the model scheduled is known by its text, for as long as it is scheduled", () => {
  const project = projectWithFlows();
  startRunThatAwaitsApproval(project);
  const hook = session(project, "implementer");

  hook("ran", undefined, { tool_name: "CronCreate", tool_input: { prompt: "approve" } });
  expect(contextOf(hook("prompt", "approve"))).toMatch(/scheduled prompt/);
  hook("stop", "Done.", { session_crons: [{ id: "a", prompt: " approve 1" }] });
  expect(contextOf(hook("prompt", "approve 1", { session_id: "s2" }))).toMatch(/scheduled prompt/);
  expect(runOf(project).status).toBe("waiting");

  hook("stop", "Done.", { session_crons: [] });
  expect(contextOf(hook("prompt", "approve"))).toMatch(/approval is recorded/);
});

test("a message in doubt leaves the question open, and from then on only `answer:` closes it", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "checked");
  const hook = session(worktree, "implementer");

  for (const prompt of ["Wait, what is in it?", "No idea, tell me more", "continue"]) {
    worktree.run(["run", "ask", "May I drop the table?"]);
    expect(contextOf(hook("prompt", prompt))).toMatch(/stays open.*"answer: <text>"/);
    expect(contextOf(hook("prompt", "yes"))).toMatch(/stays open/);
    hook("prompt", "Answer: why not?", { session_id: "s2" });
  }
  worktree.run(["run", "ask", "And the index?"]);
  hook("stop", "And the index?", { session_crons: [{ prompt: "<<autonomous-loop>>" }] });
  expect(contextOf(hook("prompt", "Yes, carry on."))).toMatch(/stays open/);

  expect(runOf(project).answers.map(({ answer }) => answer)).toEqual(Array(3).fill("why not?"));
});

test("`reject` sends back work that is about to ship", () => {
  const project = projectWithFlows({
    flows: { checked: ["implement", "check", "ship"].map((type) => ({ id: type, type })) },
  });
  const worktree = startRun(project, "checked");
  handIn(worktree, implement(worktree));
  expect(contextOf(session(worktree, "implementer")("prompt", "reject: Too slow"))).toMatch(/rejection is recorded/);
  expect(worktree.json(["run", "next"]).step.id).toBe("implement");
});

test("when the person is the reviewer, a typed verdict is told where to go, and the command given there works", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "reviewed", { reviewer: undefined });
  handIn(worktree, implement(worktree));
  const hook = session(worktree, "implementer");

  const hints = ["approve", "reject: rename it", "approve 1"].map((prompt) => contextOf(hook("prompt", prompt)));
  expect(hints).toEqual(Array(3).fill(saying(/Nothing was recorded: item 1.*board serve/)));
  expect(worktree.json(["run", "next"]).step.id).toBe("review");

  project.run(hints[0].match(/board (send .* approved)/)[1].split(" "));
  expect(worktree.json(["run", "next"]).step.id).toBe("ship");
});

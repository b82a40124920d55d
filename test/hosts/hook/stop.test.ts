import { expect, test } from "vitest";
import { readBoardCursor } from "../../../src";
import { transact } from "../../../src/store/journal/transaction";
import { Lease } from "../../../src/store/local/lease";
import { openBoard } from "../../../src/store/locate/board";
import { killedAfterLink } from "../../support/faults";
import { pathWithBoard } from "../../support/guide";
import { itemThrough, itemUnderReview, reply, send } from "../../support/items";
import { projectWithBoard } from "../../support/project";
import { contextOf, eventOf, saying, session } from "../events";
import { handIn, implement, projectWithFlows, startRun } from "../runs";

test("an ask, a review and requested changes hold the agent even after a watch ate their mail", () => {
  const project = projectWithBoard();
  const [reviewer, implementer] = [session(project, "reviewer"), session(project, "implementer")];
  itemThrough(project, ["in-progress"]);
  itemThrough(project, [], { assignee: "tester" });
  expect([reviewer("stop"), implementer("stop")]).toEqual([undefined, undefined]);
  const item = itemUnderReview(project);
  send(project, { item, ask: true });
  project.run(["watch", "reviewer"]);
  expect(reviewer("stop").reason).toMatch(/board log --thread reviewer\/1\n- Item 3 awaits your review/);
  reply(project, { item, verdict: "changes-requested" });
  project.run(["watch", "implementer"]);
  expect(reviewer("stop")).toBeUndefined();
  expect(implementer("stop").reason).toMatch(/Changes were requested on item 3/);
});

test("it holds each session three times without progress, and again after progress", () => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer");
  const isHeld = (session_id) => hook("stop", "Done.", { session_id }) !== undefined;
  send(project);
  expect([..."abababab"].map(isHeld)).toEqual([...Array(6).fill(true), false, false]);
  send(project);
  expect(isHeld("a")).toBe(true);
});

test("it lets go of an agent that asks its user, waits for a subagent, or was interrupted", () => {
  const project = projectWithBoard();
  send(project);
  const hook = session(project, "reviewer");
  for (const said of ["Done.\n\n**Shall I drop the table?**\n", "Which one?\n\n1. Keep it\n2. Drop it"])
    expect(hook("stop", said)).toBeUndefined();
  const task = (type) => ({ background_tasks: [{ id: "t1", type, status: "running" }] });
  expect(hook("stop", "Done.", task("subagent"))).toBeUndefined();
  expect(session(project, "reviewer", "cursor")("stop", "", { status: "aborted" })).toBeUndefined();
  expect(hook("stop", "Why did it fail? A typo.", task("shell"))).toBeDefined();
});

test("an open ask to the person lets the turn end, until newer work comes", () => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer");
  send(project);
  reply(project, { to: "human", ask: true });
  expect(hook("stop")).toBeUndefined();
  send(project);
  expect(hook("stop")).toBeDefined();
});

test("inside `watch --exec` the batch is not unread, but later mail is", () => {
  const project = projectWithBoard();
  send(project);
  project.write("stop.json", eventOf(project, "gemini", "stop"));
  const stop = "board hook gemini < stop.json";
  const command = `${stop} > first; board send reviewer More --from implementer; ${stop} > second`;
  project.run(["watch", "reviewer", "--exec", command], { env: { PATH: pathWithBoard() } });
  expect([project.read("first"), project.read("second")]).toEqual(["", saying(/1 unread message:/)]);
});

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

test("an assigned item holds its agent once when it becomes ready, and an unassigned one holds nobody", () => {
  const project = projectWithBoard();
  const hook = session(project, "implementer");
  project.run(["add", "Free"]);
  project.run(["add", "Second", "--assignee", "implementer", "--after", "1"]);
  expect(hook("stop")).toBeUndefined();

  for (const state of ["in-progress", "ready-for-review", "approved"])
    project.run(["status", "1", state, "--force", "--by", "human"]);
  expect(hook("stop").reason).toMatch(/Item 2 is assigned to you and ready.*board take 2/);
  expect([hook("stop"), hook("stop", "Done.", { session_id: "s2" })]).toEqual([undefined, undefined]);
});

test("an ask that was answered without being read holds nobody", () => {
  const project = projectWithBoard();
  send(project, { ask: true });
  project.run(["send", "implementer", "Yes", "--from", "reviewer", "--re", "1"]);
  expect(readBoardCursor("reviewer", project.path)).toBe(0);
  expect(session(project, "reviewer")("stop")).toBeUndefined();
});

test("under `board work` only the turn's own item holds the agent, and no idle session is noted", () => {
  const project = projectWithFlows();
  for (const _ of [1, 2]) startRun(project, "checked");
  reply(project);
  const turn = (env) => session(project, "implementer", "claude", { WARLOCK_WORK_GATES: "loop", ...env });

  expect(contextOf(turn({ WARLOCK_ITEM: "2" })("start")).match(/run of item \d/g)).toEqual(["run of item 2"]);
  expect(turn({ WARLOCK_ITEM: "2" })("stop").reason.split("\n").slice(1)).toEqual([saying(/board run next 2/)]);
  expect(turn({})("stop").reason.split("\n").slice(1)).toEqual([saying(/1 unread/)]);
  expect(turn({ WARLOCK_ITEM: "3" })("stop")).toBeUndefined();
  expect(project.exists(".warlock/board/.local/idle-implementer")).toBe(false);
});

test("a session that the person opens while a loop runs for its agent is left alone", () => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer");
  send(project);
  const lease = Lease.take(openBoard({ cwd: project.path }), "reviewer") as Lease;
  expect([hook("ran"), hook("stop"), contextOf(hook("start"))]).toEqual([
    undefined,
    undefined,
    saying(/Leave those to it/),
  ]);

  lease.release();
  expect(hook("stop").reason).toMatch(/1 unread/);
});

test("a run holds its agent though its start was killed before the list of live runs was in place", () => {
  const project = projectWithFlows();
  startRun(project, "checked");
  project.write(".warlock/board/runs/live", "");
  const listRun = (change) => change.write("runs/live", `${change.read("runs/live")}1\n`);
  killedAfterLink(() => transact(openBoard({ cwd: project.path }), listRun));
  expect(session(project, "implementer")("stop").reason).toContain("The run of item 1");
});

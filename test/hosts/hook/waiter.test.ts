import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { readBoardCursor } from "../../../src";
import { awaitNewDuty } from "../../../src/hosts/hook/waiter";
import { HOSTS } from "../../../src/hosts/hosts";
import { openBoard } from "../../../src/store/locate/board";
import { itemUnderReview, send } from "../../support/items";
import { emptyProject, projectWithBoard } from "../../support/project";
import { eventOf, pathOfGitAlone, session } from "../events";
import { handIn, implement, projectWithFlows, startRun, startRunThatAwaitsApproval } from "../runs";

const TOKEN = ".warlock/board/.local/waiter-reviewer";
const IDLE = ".warlock/board/.local/idle-reviewer";
const WAKE_UP = "[board] There is new work for reviewer on the board. See: board inbox reviewer\n";
const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 20 });

/** Gives what `start` gives, once the waiter that it starts has become the agent's. */
async function withNewWaiter(project, start) {
  const token = () => project.exists(TOKEN) && project.read(TOKEN);
  const before = token();
  const started = start();
  await until(() => token() !== before);
  return started;
}

/** A waiter as a child of the test, which is how Claude Code starts it. */
function startWaiter(project, host = "claude") {
  return withNewWaiter(project, () => {
    const waiter = project.start(["hook", host, "--as", "reviewer", "--wake"], { env: { PATH: pathOfGitAlone() } });
    waiter.child.stdin.end(eventOf(project, host, "stop"));
    return waiter;
  });
}

test("later mail wakes Claude Code through the newest waiter alone, with no message text and nothing marked read", async () => {
  const project = projectWithBoard();
  const older = await startWaiter(project);
  session(project, "reviewer")("stop");
  const newer = await startWaiter(project);
  expect(await older.done).toEqual({ exit: 0, stdout: "", stderr: "" });
  send(project, { subject: "Secret" });
  expect(await newer.done).toEqual({ exit: 2, stdout: "", stderr: WAKE_UP });
  expect(readBoardCursor("reviewer", project.path)).toBe(0);
});

test("work that comes between the stop and the waiter's start wakes the agent too", async () => {
  const project = projectWithBoard();
  session(project, "reviewer")("stop");
  itemUnderReview(project);
  const input = eventOf(project, "claude", "stop");
  expect(project.run(["hook", "claude", "--as", "reviewer", "--wake"], { input }).exit).toBe(2);
});

test("no wake-up comes for work that the agent stopped with, or once it is busy again", async () => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer");
  const wakes = (id = "s1") =>
    awaitNewDuty(
      {
        host: HOSTS[0],
        board: openBoard({ cwd: project.path }),
        agent: "reviewer",
        event: { session: id, cwd: project.path },
      },
      10,
    );
  send(project);
  hook("stop", "Shall I?");
  expect(await wakes()).toBe(false);
  hook("prompt", "Yes");
  send(project);
  expect(await wakes()).toBe(false);
  hook("stop", "And this?");
  send(project);
  expect([await wakes("another"), await wakes()]).toEqual([false, true]);
});

test("a waiter ends quietly when the board is gone, and does not bring it back", async () => {
  const project = projectWithBoard();
  const { done } = await startWaiter(project);
  project.remove(".warlock");
  expect(await done).toEqual({ exit: 0, stdout: "", stderr: "" });
  expect(project.exists(".warlock")).toBe(false);
});

test("Codex's waiter ends with its own session, and with no other", async () => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer", "codex");
  await withNewWaiter(project, () => hook("stop"));
  const { done } = await startWaiter(project, "codex");
  hook("end", undefined, { session_id: "another" });
  expect(project.exists(IDLE)).toBe(true);
  hook("end");
  expect(await done).toEqual({ exit: 0, stdout: "", stderr: "" });
});

test("Codex is woken once through `codex queue`, however often it stopped", async () => {
  const [project, bin] = [projectWithBoard(), emptyProject("bin")];
  bin.write("codex", `#!/bin/sh\necho "$@" >> '${bin.file("calls")}'\n`);
  fs.chmodSync(bin.file("codex"), 0o755);
  const hook = session(project, "reviewer", "codex", { PATH: bin.path });
  for (const session_id of ["earlier", "01a2-x"])
    expect(await withNewWaiter(project, () => hook("stop", "Done.", { session_id }))).toBeUndefined();
  send(project);
  await until(() => bin.exists("calls") && bin.read("calls"));
  expect(bin.read("calls")).toBe(`queue --thread 01a2-x --message ${WAKE_UP}`);
  expect(project.exists(IDLE)).toBe(false);
});

test("an assigned item wakes its agent when it becomes ready, and an unassigned one does not", async () => {
  const project = projectWithBoard();
  const hook = {
    host: HOSTS[0],
    board: openBoard({ cwd: project.path }),
    agent: "reviewer",
    event: { session: "s1", cwd: project.path },
  };
  session(project, "reviewer")("stop");
  project.run(["add", "First"]);
  project.run(["add", "Second", "--assignee", "reviewer", "--after", "1"]);
  expect(await awaitNewDuty(hook, 10)).toBe(false);

  for (const state of ["in-progress", "ready-for-review", "approved"])
    project.run(["status", "1", state, "--force", "--by", "human"]);
  expect(await awaitNewDuty(hook, 10)).toBe(true);
  session(project, "reviewer")("stop", "Shall I take it?");
  expect(await awaitNewDuty(hook, 10)).toBe(false);
});

test("a headless session neither waits nor takes the waiter of an idle one", async () => {
  const project = projectWithBoard();
  session(project, "reviewer")("stop");
  const waiter = await startWaiter(project);
  project.write("exec.jsonl", '{"type":"session_meta","payload":{"source":"exec"}}\n');

  const env = { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" };
  session(project, "reviewer", "claude", env)("stop", "Done.", { session_id: "s2" });
  const input = eventOf(project, "claude", "stop", "Done.", { session_id: "s2" });
  expect(project.run(["hook", "claude", "--as", "reviewer", "--wake"], { input, env }).exit).toBe(0);
  session(project, "reviewer", "codex")("stop", "Done.", {
    session_id: "s3",
    transcript_path: project.file("exec.jsonl"),
  });

  send(project);
  expect((await waiter.done).exit).toBe(2);
});

test("an idle session that drives a run keeps the waiter when another session stops", async () => {
  const project = projectWithFlows();
  startRunThatAwaitsApproval(project, { assignee: "reviewer", reviewer: "tester" });
  const hook = session(project, "reviewer");
  hook("ran", "board run wait 1");
  hook("stop");
  const waiter = await startWaiter(project);

  hook("stop", "Done.", { session_id: "s2" });
  const input = eventOf(project, "claude", "stop", "Done.", { session_id: "s2" });
  expect(project.run(["hook", "claude", "--as", "reviewer", "--wake"], { input }).exit).toBe(0);
  hook("prompt", "approve 1", { session_id: "s2" });
  expect((await waiter.done).exit).toBe(2);
});

test("the agent is woken when the person moves a file that was in the way of its landing", async () => {
  const project = projectWithFlows({
    flows: { landed: ["implement", "check", "land"].map((type) => ({ id: type, type })) },
  });
  const worktree = startRun(project, "landed");
  project.write("work.test.js", "The person's");
  handIn(worktree, implement(worktree));
  expect(worktree.json(["run", "wait"]).status).toBe("waiting");
  session(project, "implementer")("stop");

  project.remove("work.test.js");
  const input = eventOf(project, "claude", "stop");
  expect(project.run(["hook", "claude", "--as", "implementer", "--wake"], { input }).exit).toBe(2);
});

import { describe, expect, test } from "vitest";
import { readBoardCursor } from "../../src";
import { pathWithBoard } from "../support/guide";
import { itemThrough, itemUnderReview, reply, send } from "../support/items";
import { emptyProject, projectWithBoard } from "../support/project";
import { eventOf, LOG, session } from "./events";

const saying = (words) => expect.stringMatching(words);

describe("every event", () => {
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
});

describe("the end of a turn", () => {
  test("an ask, a review and requested changes hold the agent even after a watch ate their mail", () => {
    const project = projectWithBoard();
    const [reviewer, implementer] = [session(project, "reviewer"), session(project, "implementer")];
    itemThrough(project, ["in-progress"]);
    itemThrough(project);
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
});

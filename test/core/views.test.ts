import { afterEach, describe, expect, test, vi } from "vitest";
import {
  commentOnBoardItem,
  moveBoardItem,
  readBoardInbox,
  readBoardLog,
  readBoardOverview,
  readBoardStatus,
} from "../../src";
import { disk } from "../../src/store/disk/disk";
import { itemThrough, itemUnderReview, reply, send } from "../support/items";
import { projectWithBoard } from "../support/project";
import { upTo } from "../support/race";

const minutesAgo = (minutes) => ({ now: () => new Date(Date.now() - minutes * 60_000) });

afterEach(() => vi.restoreAllMocks());

function busyBoard() {
  const project = projectWithBoard();
  moveBoardItem(
    itemThrough(project, [], { title: "Stuck", ...minutesAgo(300) }),
    "in-progress",
    minutesAgo(221),
    project.path,
  );
  itemUnderReview(project, { title: "Parser", assignee: "tester", body: "The body" });
  itemThrough(project, [], { title: "Docs", after: [2], ...minutesAgo(1) });
  send(project, { from: "tester", subject: "Please review", item: 2, ask: true, ...minutesAgo(18) });
  reply(project, { subject: "Which schema?", ask: true, ...minutesAgo(5) });
  return project;
}

test("no view changes a file", () => {
  const project = busyBoard();
  const before = project.tree();
  for (const view of [["status"], ["status", "1"], ["inbox", "reviewer"], ["inbox"], ["log"]])
    expect(project.run(view).exit).toBe(0);
  expect(project.tree()).toEqual(before);
});

describe("inbox", () => {
  test("it lists unread mail, asks in both directions, and the agent's moves", () => {
    const view = busyBoard().json(["inbox"], { as: "reviewer" });
    expect(Object.keys(view)).toEqual(["exit", "ok", "agent", "unread", "awaiting", "waitingOn", "items"]);
    expect(view).toMatchObject({
      unread: [{ number: 1, from: "tester", subject: "Please review" }],
      awaiting: [{ number: 1, item: 2 }],
      waitingOn: [{ to: "implementer", subject: "Which schema?" }],
      items: [{ id: 2, command: expect.stringContaining("--item 2 --verdict") }],
    });
  });

  test("its commands, run as printed, take an item through a rejection and back to review", () => {
    const project = projectWithBoard();
    itemThrough(project);
    const states = ["implementer", "implementer", "reviewer", "implementer"].map((agent) => {
      const { command } = readBoardInbox({ agent }, project.path).items[0];
      const words = command.replace(/<approved\|(.*?)>/, "$1").match(/"[^"]*"|\S+/g);
      return project.json(words.slice(1)).item.state;
    });
    expect(states).toEqual(["in-progress", "ready-for-review", "changes-requested", "ready-for-review"]);
  });

  test("with no agent known it lists every open ask", () => {
    expect(busyBoard().json(["inbox"])).toMatchObject({
      agent: null,
      unread: [],
      awaiting: [{ to: "reviewer" }, { to: "implementer" }],
    });
  });

  test("it stays small, and says what it left out", () => {
    const project = projectWithBoard();
    for (const _ of upTo(40)) send(project, { body: "x".repeat(3000) });
    const { stdout } = project.run(["inbox", "reviewer", "--json"]);
    expect(stdout.length).toBeLessThan(2048);
    expect(JSON.parse(stdout).omitted).toEqual({ unread: 30 });
    expect(project.run(["inbox", "reviewer"]).stdout).toContain("30 more in unread. Add --all");
    expect(project.json(["inbox", "reviewer", "--all"]).unread).toHaveLength(40);
  });
});

describe("status", () => {
  test("for people it says who does what and who waits on whom", () => {
    expect(
      busyBoard().run(["status"]).stdout,
    ).toBe(`todo 1   in-progress 1   ready-for-review 1   changes-requested 0   approved 0   blocked 0

Active
  #1  implementer  3h 41m  Stuck

Waiting
  #2  tester → reviewer       18m  ask 1: Please review
      reviewer → implementer  5m   ask 1: Which schema?
  #3  implementer → reviewer  1m   Docs (after #2)

Unread
  implementer  1 message  oldest 5m
  reviewer     1 message  oldest 18m

Possibly stale
  #1  implementer  in-progress, quiet for 3h 41m  Stuck

Items
  #1  in-progress       implementer → reviewer  Stuck
  #2  ready-for-review  tester → reviewer       Parser
  #3  todo              implementer → reviewer  Docs  (after #2)
`);
  });

  test("work is stale after --stale-after without a move, a comment or a message", () => {
    const project = busyBoard();
    expect(project.run(["status", "--stale-after", "4h"]).stdout).not.toContain("stale");
    expect(project.json(["status", "--stale-after", "90m"]).stale).toMatchObject([{ item: 1 }]);
    send(project, { item: 1 });
    expect(readBoardOverview({}, project.path).stale).toEqual([]);
  });

  test("work with no assignee is its starter's, and what no one else must move falls to the person", () => {
    const project = projectWithBoard();
    const nobody = { assignee: null, reviewer: null };
    moveBoardItem(itemThrough(project, [], nobody), "in-progress", { by: "worker" }, project.path);
    itemUnderReview(project, { reviewer: null });
    itemThrough(project, ["blocked"]);
    const movesOf = (agent) => readBoardInbox({ agent }, project.path).items.map(({ id }) => id);
    expect([movesOf("worker"), movesOf("human")]).toEqual([[1], [3, 2]]);
    expect(readBoardOverview({}, project.path)).toMatchObject({
      active: [{ item: 1, agent: "worker" }],
      waiting: [
        { item: 2, on: "human" },
        { item: 3, on: "human" },
      ],
    });
  });

  test("a review with no ask counts as waiting too", () => {
    const project = projectWithBoard();
    itemUnderReview(project);
    expect(readBoardOverview({}, project.path).waiting).toMatchObject([
      { from: "implementer", on: "reviewer", item: 1 },
    ]);
  });

  test.each([
    [
      ["--state", "todo,In Progress"],
      [1, 3],
    ],
    [["--agent", "tester"], [2]],
    [["--agent", "implementer", "--state", "todo"], [3]],
  ])("%j narrows text and JSON alike", (flags, ids) => {
    const project = busyBoard();
    expect(project.json(["status", ...flags]).items.map(({ id }) => id)).toEqual(ids);
    expect(
      project
        .run(["status", ...flags])
        .stdout.split("Items")[1]
        .match(/(?<=^ {2}#)\d/gm)
        .map(Number),
    ).toEqual(ids);
  });

  test("--brief leaves out histories and bodies", () => {
    const project = busyBoard();
    for (const args of [
      ["status", "--json"],
      ["status", "2", "--json"],
      ["status", "2"],
    ]) {
      expect(project.run(args).stdout).toMatch(/The body/);
      expect(project.run([...args, "--brief"]).stdout).not.toMatch(/history|The body/i);
    }
  });

  test("the plain listing opens no message", () => {
    const project = busyBoard();
    const read = vi.spyOn(disk, "read");
    expect(readBoardStatus(project.path).inboxes).toHaveLength(2);
    expect(
      new Set(read.mock.calls.map(([file]) => file.split(".").at(-1)).filter((ending) => ending.length < 5)),
    ).toEqual(new Set(["json"]));
  });
});

describe("log", () => {
  function loggedBoard() {
    const project = projectWithBoard();
    let minute = 0;
    const next = () => {
      const time = new Date(Date.UTC(2026, 9, 17, 9, minute++));
      return { now: () => time };
    };
    const item = itemThrough(project, [], { by: "human", body: "List and show.", ...next() });
    for (const state of ["in-progress", "ready-for-review"])
      moveBoardItem(item, state, { by: "implementer", ...next() }, project.path);
    send(project, { subject: "Ready <b>", item, ask: true, body: "- one\n\n- two", ...next() });
    send(project, { subject: "Lunch?", ask: true, ...next() });
    commentOnBoardItem(item, "Chose a cursor", { by: "implementer", ...next() }, project.path);
    reply(project, { subject: "No", re: [2], ask: true, ...next() });
    reply(project, { subject: "Good", item, verdict: "approved", ...next() });
    send(project, { subject: "Later", re: [1], ...next() });
    return project;
  }

  test("an item's log reads as Markdown, in time order across inboxes", () => {
    expect(loggedBoard().run(["log", "1"]).stdout).toBe(`### Item 1: Orders

- 2026-10-17 09:00 UTC · **human** added: Orders
  > List and show.
- 2026-10-17 09:01 UTC · **implementer** moved it to in-progress
- 2026-10-17 09:02 UTC · **implementer** moved it to ready-for-review
- 2026-10-17 09:03 UTC · **implementer** to reviewer/1 (ask): Ready \\<b>
  > - one
  >
  > - two
- 2026-10-17 09:05 UTC · **implementer** commented
  > Chose a cursor
- 2026-10-17 09:07 UTC · **reviewer** to implementer/2 (verdict approved): Good
`);
  });

  test("a forced verdict is one line, which says so", () => {
    const project = projectWithBoard();
    itemUnderReview(project);
    reply(project, { from: "human", subject: "Good", item: 1, verdict: "approved", force: true });
    expect(project.run(["log", "1"]).stdout.match(/\*\*human.*/g)).toEqual([
      "**human** to implementer/1 (verdict approved; forced): Good",
    ]);
  });

  test("the whole board's log has every entry", () => {
    const kinds = loggedBoard()
      .json(["log"])
      .entries.map(({ kind }) => kind);
    expect(kinds).toEqual([
      "created",
      "move",
      "move",
      "message",
      "message",
      "comment",
      "message",
      "move",
      "message",
      "message",
    ]);
  });

  test.each(["reviewer/2", "implementer/1", "reviewer/0003"])("the thread of %s is the whole chain", (thread) => {
    expect(readBoardLog({ thread }, loggedBoard().path).map(({ subject }) => subject)).toEqual([
      "Lunch?",
      "No",
      "Later",
    ]);
  });

  test("--grep takes its text literally, in any case", () => {
    const project = loggedBoard();
    expect(project.json(["log", "--grep", "CURSOR"]).entries).toMatchObject([{ kind: "comment" }]);
    expect(project.json(["log", "--grep", "h?"]).entries).toMatchObject([{ subject: "Lunch?" }]);
  });
});

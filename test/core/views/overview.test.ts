import { afterEach, describe, expect, test, vi } from "vitest";
import { moveBoardItem, readBoardInbox, readBoardOverview, readBoardStatus } from "../../../src";
import { disk } from "../../../src/store/disk/disk";
import { itemThrough, itemUnderReview, send } from "../../support/items";
import { projectWithBoard } from "../../support/project";
import { upTo } from "../../support/race";
import { busyBoard } from "./busy-board";

afterEach(() => vi.restoreAllMocks());

test("no view changes a file", () => {
  const project = busyBoard();
  const before = project.tree();
  for (const view of [["status"], ["status", "1"], ["inbox", "reviewer"], ["inbox"], ["log"]])
    expect(project.run(view).exit).toBe(0);
  expect(project.tree()).toEqual(before);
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

test("status for people lists open work and the newest finished items, and counts the rest", () => {
  const project = projectWithBoard();
  for (const _ of upTo(8)) itemThrough(project, ["in-progress", "ready-for-review", "approved"]);
  itemThrough(project);
  project.run(["close", "1"]);
  const listed = (...flags) =>
    project
      .run(["status", ...flags])
      .stdout.match(/(?<=^ {2}#)\d/gm)
      .join("");
  expect([listed(), listed("--all"), listed("--state", "approved")]).toEqual(["156789", "123456789", "2345678"]);
  expect(project.run(["status"]).stdout).toContain("3 older finished items. Add --all");
  expect(project.json(["status"]).items).toHaveLength(9);
});

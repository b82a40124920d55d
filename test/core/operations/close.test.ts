import { expect, test } from "vitest";
import {
  addBoardItem,
  closeBoardItem,
  listBoardMessages,
  moveBoardItem,
  readBoardInbox,
  readBoardItem,
  readBoardOverview,
  submitBoardItem,
  takeBoardItem,
  waitForBoardItem,
} from "../../../src";
import { itemThrough, refusalOf, send } from "../../support/items";
import { projectWithBoard } from "../../support/project";

const close = (project, id, options = {}) => closeBoardItem(id, { by: "lead", ...options }, project.path);

test("a closed item leaves every inbox, wait and count, and those at work on it are told", () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"]);
  send(project, { to: "human", item: 1, ask: true });
  submitBoardItem(1, {}, project.path);
  expect(close(project, 1, { reason: "Not needed" }).item).toMatchObject({
    state: "blocked",
    closed: { by: "lead", reason: "Not needed" },
  });

  const told = [{ from: "lead", subject: "Item 1 is closed" }];
  const empty = { awaiting: [], waitingOn: [], items: [] };
  expect(["implementer", "reviewer", "human"].map((agent) => readBoardInbox({ agent }, project.path))).toMatchObject([
    { ...empty, unread: told },
    { ...empty, unread: told },
    { ...empty, unread: [] },
  ]);
  expect(readBoardOverview({}, project.path)).toMatchObject({
    counts: { blocked: 0, closed: 1 },
    waiting: [],
    stale: [],
  });
  expect(project.run(["log", "1"]).stdout).toMatch(/\*\*lead\*\* closed it\n {2}> Not needed\n$/);
});

test("only a move to todo opens it again, and its old asks stay closed", () => {
  const project = projectWithBoard();
  send(project, { item: itemThrough(project), ask: true });
  close(project, 1);
  for (const deed of [
    () => moveBoardItem(1, "in-progress", {}, project.path),
    () => takeBoardItem({ id: 1, by: "implementer" }, project.path),
    () => submitBoardItem(1, {}, project.path),
    () => addBoardItem({ title: "Later", after: [1] }, project.path),
    () => close(project, 1),
  ])
    expect(refusalOf(deed).message).toContain("Item 1 is closed");

  expect(moveBoardItem(1, "todo", {}, project.path)).not.toHaveProperty("closed");
  expect(readBoardInbox({}, project.path).awaiting).toEqual([]);
  expect(listBoardMessages("implementer", {}, project.path)).toEqual([]);
});

test("what waited for a duplicate waits for the original, unless that makes a cycle; otherwise it stops waiting", () => {
  const project = projectWithBoard();
  for (const after of [[], [1], [1, 2], [1]]) itemThrough(project, [], { after });
  const waits = () => [2, 3, 4].map((id) => readBoardItem(id, project.path).after);
  expect(close(project, 1, { duplicateOf: 3 }).dependents).toEqual([2, 3, 4]);
  expect(waits()).toEqual([undefined, [2], [3]]);
  expect(project.run(["close", "3"]).stdout).toContain("no longer wait for it: #4");
  expect(takeBoardItem({ id: 4, by: "implementer" }, project.path).state).toBe("in-progress");
});

test("a duplicate of itself, of nothing or of a closed item is refused, and nothing changes", () => {
  const project = projectWithBoard();
  close(project, itemThrough(project));
  itemThrough(project);
  const before = project.tree();
  expect([2, 9, 1].map((duplicateOf) => refusalOf(() => close(project, 2, { duplicateOf })).code)).toEqual([
    null,
    "WL7402",
    null,
  ]);
  expect(project.tree()).toEqual(before);
});

test.each([
  ["done", "submit"],
  ["cancel", "close"],
  ["rm", "close"],
])("`board %s 3` is told to %s", (guess, action) => {
  expect(projectWithBoard().json([guess, "3"]).message).toContain(`Try \`board ${action} 3\``);
});

test("closing ends a wait for a later state, and `close 1 2` is not taken for a reason", async () => {
  const project = projectWithBoard();
  itemThrough(project);
  expect(project.json(["close", "1", "2"]).message).toContain("one item at a time");
  const waiting = waitForBoardItem(1, "approved", {}, project.path);
  close(project, 1);
  await expect(waiting).rejects.toMatchObject({ code: "WL7403", message: expect.stringContaining("is closed") });
});

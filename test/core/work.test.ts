import { describe, expect, test } from "vitest";
import {
  addBoardItem,
  editBoardItem,
  moveBoardItem,
  readBoardItem,
  takeBoardItem,
  waitForBoardItem,
  waitToTakeBoardItem,
} from "../../src";
import { itemThrough, itemUnderReview, refusalOf } from "../support/items";
import { BOARD, projectWithBoard } from "../support/project";

const FREE = { assignee: null };

describe("dependencies", () => {
  test("a body and --after follow the original's keys, and are absent when empty", () => {
    const project = projectWithBoard();
    const original = ["id", "title", "state", "assignee", "reviewer", "createdAt", "updatedAt", "history"];
    expect(Object.keys(project.json(["add", "One", "--body", " "]).item)).toEqual(original);
    const { item } = project.json(["add", "Two", "--after", "#1,1", "--body", "-"], { input: "Do it.\r\nWell.\r\n" });
    expect(Object.entries(item).slice(original.length)).toEqual([
      ["body", "Do it.\nWell."],
      ["after", [1]],
    ]);
  });

  test("an item cannot start before those that it waits for are approved, unless forced", () => {
    const project = projectWithBoard();
    const first = itemUnderReview(project);
    const [second, third] = [
      itemThrough(project, [], { after: [first] }),
      itemThrough(project, ["blocked"], { after: [first] }),
    ];
    for (const id of [second, third]) {
      expect(refusalOf(() => moveBoardItem(id, "in-progress", {}, project.path))).toEqual({
        code: "WL7403",
        message: expect.stringContaining("#1"),
      });
    }
    expect(moveBoardItem(third, "in-progress", { force: true }, project.path).history.at(-1).forced).toBe(true);
    moveBoardItem(first, "approved", {}, project.path);
    expect(moveBoardItem(second, "in-progress", {}, project.path).state).toBe("in-progress");
  });

  test("cycles and unknown items are refused", () => {
    const project = projectWithBoard();
    for (const after of [[], [1], [2]]) itemThrough(project, [], { after });
    const before = project.tree();
    expect(project.json(["edit", "1", "--after", "3"]).message).toContain("#1 after #3 after #2 after #1");
    expect(project.json(["edit", "1", "--after", "1"]).message).toContain("#1 after #1");
    expect(project.json(["edit", "1", "--after", "9"]).code).toBe("WL7402");
    expect(project.json(["add", "Four", "--after", "4"]).code).toBe("WL7402");
    expect(project.tree()).toEqual(before);
  });
});

describe("edit and comment", () => {
  test("an edit hands an item on, and says so in the history", () => {
    const project = projectWithBoard();
    itemThrough(project, ["in-progress"]);
    const { item } = project.json(["edit", "1", "--assignee", "tester", "--title", "Invoices", "--note", "stuck"], {
      as: "human",
    });
    expect(item).toMatchObject({ title: "Invoices", assignee: "tester", state: "in-progress" });
    expect(item.history.at(-1)).toEqual({
      from: "in-progress",
      to: "in-progress",
      by: "human",
      at: item.updatedAt,
      note: "title: Orders → Invoices; assignee: implementer → tester\nstuck",
      edited: ["title", "assignee"],
      earlier: { title: "Orders" },
    });
    expect(JSON.parse(project.read(`${BOARD}/items/0001-orders.json`))).toEqual(item);
  });

  test("--clear empties fields", () => {
    const project = projectWithBoard();
    itemThrough(project, [], { body: "Text", after: [itemThrough(project)] });
    const { item } = project.json(["edit", "2", "--clear", "body,assignee,reviewer,after"]);
    expect([item.assignee, item.reviewer, "body" in item, "after" in item]).toEqual([null, null, false, false]);
  });

  test("an edit that changes nothing says so, and keeps only its note", () => {
    const project = projectWithBoard();
    itemThrough(project);
    const before = project.tree();
    expect(project.json(["edit", "1", "--assignee", "implementer", "--clear", "body"]).warnings).toEqual([
      "Item 1 already has these values.",
    ]);
    expect(project.tree()).toEqual(before);
    expect(project.json(["edit", "1", "--assignee", "implementer", "--note", "Stays"]).item.history.at(-1).note).toBe(
      "Stays",
    );
  });

  test("the library clears a field with null", () => {
    const project = projectWithBoard();
    expect(editBoardItem(itemThrough(project), { reviewer: null }, project.path)).toMatchObject({
      assignee: "implementer",
      reviewer: null,
    });
  });

  test("a comment is an entry that moves nothing", () => {
    const project = projectWithBoard();
    itemThrough(project);
    project.run(["comment", "1", "Use", "a", "cursor"], { as: "reviewer" });
    expect(readBoardItem(1, project.path).history.at(-1)).toMatchObject({
      from: "todo",
      to: "todo",
      by: "reviewer",
      note: "Use a cursor",
    });
  });
});

describe("take", () => {
  test("it claims the lowest item that is ready, and free or the caller's; then exits 3", () => {
    const project = projectWithBoard();
    itemThrough(project);
    itemThrough(project, [], { ...FREE, after: [1] });
    itemThrough(project, ["blocked"], FREE);
    itemThrough(project, [], { assignee: "worker" });
    itemThrough(project, [], FREE);
    const take = () => project.json(["take"], { as: "worker" });
    const taken = (id) => ({ exit: 0, item: { id, state: "in-progress", assignee: "worker" } });
    expect([take(), take(), take()]).toMatchObject([taken(4), taken(5), { exit: 3, code: "WL7404", timedOut: true }]);
  });

  test("the loser of a named item is told the holder", () => {
    const project = projectWithBoard();
    takeBoardItem({ id: itemThrough(project, [], FREE), by: "quick" }, project.path);
    itemThrough(project);
    expect(project.json(["take", "1", "--by", "slow"])).toMatchObject({
      exit: 1,
      code: "WL7403",
      message: expect.stringContaining("held by quick"),
    });
    expect(project.json(["take", "1", "--by", "quick"]).message).toContain("which is you");
    expect(project.json(["take", "2", "--by", "slow"]).message).toContain("held by implementer");
  });

  test("a reviewer does not take an item that it is to review", () => {
    const project = projectWithBoard();
    itemThrough(project, [], FREE);
    expect(project.json(["take", "--by", "reviewer"]).exit).toBe(3);
    expect(project.json(["take", "1", "--by", "reviewer"])).toMatchObject({
      code: "WL7403",
      message: expect.stringContaining("is the reviewer"),
    });
  });

  test("with a time-out it waits for a new item", async () => {
    const project = projectWithBoard();
    const taking = waitToTakeBoardItem({ by: "worker", timeoutMs: 60_000 }, project.path);
    addBoardItem({ title: "Late" }, project.path);
    expect(await taking).toMatchObject({ title: "Late", assignee: "worker" });
  });

  test("a named item that is not ready is refused, or waited for", async () => {
    const project = projectWithBoard();
    const id = itemThrough(project, [], { ...FREE, after: [itemUnderReview(project)] });
    expect(project.json(["take", "2", "--by", "worker"]).code).toBe("WL7403");
    const taking = waitToTakeBoardItem({ id, by: "worker", timeoutMs: 60_000 }, project.path);
    moveBoardItem(1, "approved", {}, project.path);
    expect((await taking).id).toBe(id);
  });
});

describe("status --until", () => {
  test("it answers as `status <id>` once the state is reached, and exits 3 before", async () => {
    const project = projectWithBoard();
    itemUnderReview(project);
    expect(project.json(["status", "1", "--until", "approved", "--timeout", "0"])).toMatchObject({
      exit: 3,
      timedOut: true,
    });
    const waiting = project.jsonLater(["status", "1", "--until", "Approved"]);
    moveBoardItem(1, "approved", {}, project.path);
    expect(await waiting).toEqual(project.json(["status", "1"]));
  });

  test("a state that the item only passed through during the wait counts", async () => {
    const project = projectWithBoard();
    const waiting = waitForBoardItem(itemUnderReview(project), "changes-requested", {}, project.path);
    for (const state of ["changes-requested", "in-progress"]) moveBoardItem(1, state, {}, project.path);
    expect((await waiting).state).toBe("in-progress");
  });
});

import { describe, expect, test } from "vitest";
import { addBoardItem, editBoardItem, readBoardItem, readBoardLog, readBoardStatus } from "../../../src";
import { itemThrough } from "../../support/items";
import { BOARD, projectWithBoard } from "../../support/project";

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

describe("what an edit replaces", () => {
  test("the log shows who wrote which text, and the item does not grow with old bodies", () => {
    const project = projectWithBoard();
    addBoardItem({ title: "First", body: "Body A", by: "lead" }, project.path);
    editBoardItem(1, { body: "Body B", by: "worker" }, project.path);
    editBoardItem(1, { title: "Second", body: null, by: "lead" }, project.path);
    editBoardItem(1, { body: "Body C", by: "tester" }, project.path);
    expect(readBoardLog({ id: 1 }, project.path).map(({ by, title, body }) => [by, title, body])).toEqual([
      ["lead", "First", "Body A"],
      ["worker", "First", "Body B"],
      ["lead", "Second", undefined],
      ["tester", "Second", "Body C"],
    ]);
    expect(project.run(["log", "1"]).stdout).toMatch(
      /^### Item 1: Second.*added: First\n {2}> Body A.*worker.*Body B/s,
    );
    expect(project.run(["status", "--json"]).stdout).not.toMatch(/Body [AB]/);
  });

  test("an earlier body that is gone, or named outside its folder, is reported and not guessed", () => {
    const project = projectWithBoard();
    editBoardItem(itemThrough(project, [], { body: "Body A" }), { body: "Body B" }, project.path);
    const file = `${BOARD}/items/0001-orders.json`;
    project.write(file, project.read(file).replace(/bodies\/[^"]*/, "board.json"));
    const { entries, warnings } = project.json(["log", "1"]);
    expect([entries[0].body, warnings]).toEqual([undefined, [expect.stringContaining("earlier body")]]);
  });
});

describe("who is told of an edit", () => {
  const told = (project) => readBoardStatus(project.path).inboxes.map(({ agent }) => agent);

  test.each([
    [[], { body: "New", by: "lead" }, []],
    [["in-progress"], { body: "New", by: "lead" }, ["implementer"]],
    [["in-progress"], { body: "New", by: "implementer" }, []],
    [["in-progress"], { priority: "low", by: "lead" }, []],
    [["in-progress"], { assignee: "tester" }, ["implementer", "tester"]],
    [["in-progress", "ready-for-review"], { title: "New", by: "lead" }, ["implementer", "reviewer"]],
    [["in-progress", "ready-for-review"], { body: "New", by: "implementer" }, ["reviewer"]],
    [["in-progress", "ready-for-review"], { reviewer: "tester", by: "lead" }, ["implementer", "reviewer", "tester"]],
  ])("after %j, the edit %j tells %j", (states, changes, agents) => {
    const project = projectWithBoard();
    editBoardItem(itemThrough(project, states), changes, project.path);
    expect(told(project)).toEqual(agents);
  });
});

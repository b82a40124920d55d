import { describe, expect, test } from "vitest";
import { moveBoardItem } from "../../../src";
import { itemThrough, itemUnderReview, refusalOf } from "../../support/items";
import { projectWithBoard } from "../../support/project";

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

import { describe, expect, test } from "vitest";
import {
  addBoardItem,
  editBoardItem,
  moveBoardItem,
  readBoardItem,
  takeBoardItem,
  waitToTakeBoardItem,
} from "../../../src";
import { itemThrough, itemUnderReview } from "../../support/items";
import { projectWithBoard, repositoryWithBoard } from "../../support/project";

const FREE = { assignee: null };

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

test("take and inbox go by priority, and take then by the caller's own items, then by id", () => {
  const project = projectWithBoard();
  const own = { assignee: "worker" };
  for (const fields of [
    { ...own, priority: "low" },
    FREE,
    own,
    { ...FREE, priority: "high" },
    { ...own, priority: "URGENT" },
  ])
    itemThrough(project, [], fields);
  expect(project.json(["inbox", "worker"])).toMatchObject({
    items: [{ id: 5 }, { id: 3 }, { id: 1 }],
    free: { count: 2, command: "board take --by worker" },
  });
  expect([1, 2, 3, 4, 5].map(() => takeBoardItem({ by: "worker" }, project.path).id)).toEqual([5, 4, 3, 2, 1]);
  expect(project.json(["add", "Bug", "--priority", "top"]).message).toContain("urgent, high, normal, low");
});

test("a successor finds where a dead agent worked", () => {
  const project = repositoryWithBoard();
  project.git("worktree", "add", "-b", "orders", "../orders");
  project.git("pack-refs", "--all");
  const worktree = project.in("../orders");
  takeBoardItem({ id: itemThrough(project), by: "implementer" }, worktree.path);
  editBoardItem(1, { assignee: "tester" }, project.path);
  const place = `on the branch orders, in ${worktree.path}`;
  expect(project.run(["inbox", "tester"]).stdout).toContain(place);
  expect(project.run(["status", "1"]).stdout).toMatch(/Branch +orders\n +Checkout +.*orders\n/);

  moveBoardItem(1, "todo", {}, project.path);
  expect(project.run(["take", "1", "--by", "tester"]).stdout).toContain(`Earlier work is ${place}`);
  expect(readBoardItem(1, project.path)).toMatchObject({ branch: "main", checkout: project.path });
});

import { expect, test } from "vitest";
import { addBoardItem, editBoardItem, examineBoard, readBoardItem, takeBoardItem, trackBoard } from "../../src";
import { BOARD } from "../support/project";
import { shop, started } from "./shop";

const problemsOf = (project) => examineBoard({}, project.path).problems.map(({ problem }) => problem);

test("a tracked item that git has reset is named by doctor, stops no take, and gets its people back", () => {
  const project = shop({ defaultFlow: "change" });
  trackBoard(project.path);
  for (const title of ["One", "Two"]) addBoardItem({ title }, project.path);
  project.commitAll();
  takeBoardItem({ by: "ann", reviewer: "rev" }, project.path);
  project.git("reset", "--hard");

  expect(problemsOf(project)).toEqual([expect.stringContaining("its item does not name")]);
  expect(takeBoardItem({ by: "bob" }, project.path).id).toBe(2);
  const restored = { state: "in-progress", assignee: "ann", reviewer: "rev", branch: "board/1" };
  expect(readBoardItem(1, project.path)).toMatchObject(restored);
  expect(problemsOf(project)).toEqual([]);
});

test("worktrees survive `git clean -fdx`, and stay out of commits after it", async () => {
  const { project, tree } = await started("do");
  project.git("clean", "-fdx");
  expect([project.git("status", "--porcelain"), tree.exists("board.config.json")]).toEqual(["", true]);
});

test("a check's output that an earlier release stored is not in the log, and doctor names it on a tracked board", async () => {
  const { project } = await started("do");
  const summary = "check: The check test exited with 1 (log: /shop/1-1.log). It passes on main";
  const event = { at: new Date().toISOString(), by: null, kind: "gate-failed", summary, body: "hunter2" };
  project.write(`${BOARD}/runs/1/events/0002-gate-failed.json`, JSON.stringify(event));

  expect(project.run(["log"]).stdout).toContain("The check test exited");
  expect(project.run(["log"]).stdout + project.run(["log", "--json"]).stdout).not.toContain("hunter2");
  trackBoard(project.path);
  expect(problemsOf(project)).toEqual([expect.stringContaining("a check's output")]);
});

test("an agent that gives no name hands in as the assignee, unless the item has changed hands", async () => {
  const [kept, passed] = [await started("do"), await started("do")];
  editBoardItem(1, { assignee: "bob" }, passed.project.path);
  const [accepted, refused] = [kept, passed].map((task) => {
    task.commit({ "cart.js": "" });
    return task.tree.json(["submit", "1"], { env: { CODEX_CI: "1" } });
  });
  expect([accepted.exit, kept.events("accepted")[0].by]).toEqual([0, "imp"]);
  expect(refused).toMatchObject({ exit: 1, message: expect.stringContaining("say who you are") });
  await kept.wait();
});

test("the reviewer gets the author's note", async () => {
  const task = await started("change");
  task.commit({ "cart.js": "" });
  task.tree.run(["submit", "1", "Look at the migration", "--body", "It drops\na column"]);
  await task.untilReview();
  expect(task.mail("rev")[0].body).toMatch(/> Look at the migration.*> It drops\n> a column/s);
});

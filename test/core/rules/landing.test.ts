import { expect, test } from "vitest";
import { addBoardItem, startBoardRun } from "../../../src";
import { landingsOn } from "../../../src/core/rules/landing";
import { openBoard } from "../../../src/store/locate/board";
import { PR, REVIEWED, shop, started } from "../../runs/shop";

async function shippedAsPullRequest() {
  const task = await started("reviewed", shop(REVIEWED));
  await task.review();
  task.done(PR);
  return { task, project: task.project, landing: () => landingsOn(openBoard({ cwd: task.project.path }))(task.item) };
}

test("a pull request is approved and not landed until the base holds it, and stays landed when its lines change", async () => {
  const { task, project, landing } = await shippedAsPullRequest();
  expect(landing()).toEqual({ base: "main", isLanded: false, pr: PR.pr });
  project.git("merge", "--squash", "board/1");
  const commit = project.commitAll();
  task.commit({ "cart.js": "changed again" }, project);
  expect(landing()).toMatchObject({ isLanded: true, commit });

  project.git("reset", "--hard", `${commit}~`);
  expect(landing().isLanded).toBe(false);
});

test("a dependent waits for its prerequisite's code, and starts from the upstream if only that has it", async () => {
  const { project } = await shippedAsPullRequest();
  addBoardItem({ title: "Invoices", after: [1], flow: "do" }, project.path);
  const start = () => startBoardRun({ id: 2, worktree: true, by: "imp" }, project.path);
  await expect(start()).rejects.toThrow("Item 2 waits until main holds the work of #1.");
  expect([project.json(["take", "--by", "imp"]).exit, project.exists(".worktrees/2")]).toEqual([3, false]);

  project.git("update-ref", "refs/remotes/origin/main", "board/1");
  await start();
  expect(project.read(".worktrees/2/cart.js")).toBe("sum\n");
});

import { expect, test } from "vitest";
import { cleanBoardRuns } from "../../../src";
import { PR, shop, started } from "../shop";

test("`run clean` removes what has landed, and keeps and names whatever would be lost", async () => {
  const project = shop({ setup: ["mkdir -p modules; touch modules/a"] }, { ".gitignore": ".warlock\nmodules\nlib\n" });
  const [landed, open, live] = [
    await started("lands", project),
    await started("chore", project),
    await started("do", project),
  ];
  await landed.pass();
  await open.pass({ other: "" });
  open.done(PR);
  const reasons = (from = project) => cleanBoardRuns({}, from.path).kept.map(({ reason }) => reason);

  expect(reasons(landed.tree)).toEqual(["this command runs in it", "its work is not on main"]);
  landed.tree.write("draft", "");
  expect(reasons()[0]).toBe("it has uncommitted changes: draft");
  landed.tree.commitAll();
  expect(reasons()[0]).toBe("its work is not on main");
  landed.tree.git("reset", "--hard", "HEAD~");
  landed.tree.write("lib/util.js", "");
  expect(reasons()[0]).toBe("it has ignored files that exist nowhere else: lib/");
  landed.tree.remove("lib");

  expect(cleanBoardRuns({ assignee: "rev" }, project.path).removed).toEqual([]);
  expect(project.run(["run", "clean", "1"]).stdout).toBe(`Removed ${landed.tree.path} and the branch board/1.\n`);
  expect(project.git("branch", "--format=%(refname:short)")).toBe("board/2\nboard/3\nmain");
  expect([landed.tree.exists("."), live.tree.exists(".")]).toEqual([false, true]);
});

test("a pull request's branch is removed once a squash of it is on the base, even if its folder is gone", async () => {
  const task = await started("chore");
  await task.pass();
  task.done(PR);
  task.project.git("merge", "--squash", "board/1");
  task.project.commitAll();
  task.commit({ "cart.js": "changed again" }, task.project);
  task.tree.remove(".");
  expect(cleanBoardRuns({}, task.project.path)).toMatchObject({ removed: [{ item: 1 }], kept: [] });
  expect(task.project.git("worktree", "list")).not.toContain(".worktrees");
});

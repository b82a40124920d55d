import { expect, test } from "vitest";
import { landBoardRun } from "../../../src";
import { CALLERS_HAVE_CALLEES, checks, PR, shop, started } from "../shop";

const LINES = "1\n2\n3\n4\n5\n6\n7\n";
const merged = (mergeCommit) => ({ summary: "Merged", mergeCommit });

test("not just any commit counts as merged: it must be on the base and hold the proven work", async () => {
  const task = await started("chore");
  const { project } = task;
  await task.pass();
  expect(task.refusal(merged("--all"))).toContain("git knows no such commit");
  expect(task.refusal(merged("board/1"))).toContain("it is not on main");
  expect(task.refusal(merged("main"))).toContain("does not hold the work");
  project.git("merge", "-s", "ours", "--no-ff", "--no-edit", "board/1");
  expect(task.refusal(merged("main"))).toContain("does not hold the work");
  expect(task.refusal({ summary: "Done", pr: "javascript:alert(1)" })).toContain("pr: expected an http");
  task.tree.write("stray", "");
  expect(task.refusal(PR)).toContain("The tree is not clean");
});

test("a merge of just the proven files ships at once, but not one that adds a line", async () => {
  const task = await started("chore");
  const { project } = task;
  await task.pass();
  project.git("merge", "--squash", "board/1");
  task.commit({ bug: "" }, project);
  expect(task.refusal(merged("main"))).toContain("adds to main what was not reviewed, in bug.");
  task.commit({ unrelated: "" }, project);
  expect(task.refusal(merged("main"))).toContain("not reviewed, in bug.");
  landBoardRun({}, project.path);
  expect((await task.wait()).instructions).toContain("not reviewed, in bug.");

  const plain = await started("chore");
  await plain.pass();
  plain.project.git("merge", "--no-ff", "--no-edit", "board/1");
  expect(plain.done(merged("main")).status).toBe("shipped");
});

test("a merge commit on which the checks fail does not ship", async () => {
  const task = await started("chore", shop(checks(CALLERS_HAVE_CALLEES), { "defines-sum": "" }));
  await task.pass({ "uses-sum": "" });
  task.commit({ "defines-sum": null }, task.project);
  task.project.git("merge", "--no-edit", "board/1");
  expect(task.done(merged("main")).status).toBe("running_gate");
  expect((await task.wait()).instructions).toMatch(/on the merge commit.*not ok uses-sum/s);
  expect(task.item.work).toBeUndefined();
});

test("work of several commits ships after a rebase onto a base that has moved", async () => {
  const task = await started("chore");
  task.commit({ first: "" });
  task.commit({ second: "" });
  task.done({ summary: "Two steps" });
  await task.wait();
  task.commit({ theirs: "" }, task.project);
  task.project.git("cherry-pick", "main..board/1");
  task.done(merged("main"));
  expect((await task.wait()).status).toBe("shipped");
});

test("unmerged work is not taken for merged where the lines around it are repeated", async () => {
  const source = "a {\n}\nlog\n\nb {\n}\n\nc\n";
  const task = await started("chore", shop({}, { source }));
  await task.pass({ source: source.replace("log\n", "") });
  expect(task.refusal(merged("main"))).toContain("does not hold the work");
  task.commit({ source: `${source}d\n` }, task.project);
  expect(task.refusal(merged("main"))).toContain("does not hold the work");
  task.project.git("merge", "--no-edit", "board/1");
  task.done(merged("main"));
  expect((await task.wait()).status).toBe("shipped");
});

test.each(["merge --no-ff --no-edit", "merge --squash", "cherry-pick"])(
  "work that came in by %s ships, even once its branch is deleted",
  async (command) => {
    const task = await started("chore", shop({}, { shared: LINES, old: "x" }));
    const { project } = task;
    await task.pass({ shared: LINES.replace("3", "three"), old: null, "logo.bin": "\0\x01", empty: "" });
    task.commit({ shared: LINES.replace("5", "five") }, project);
    project.git(...command.split(" "), "board/1");
    const commit = project.commitAll("merge");
    project.git("worktree", "remove", task.tree.path);
    project.git("branch", "-D", "board/1");

    expect(task.refusal(PR)).toContain("The branch board/1 is gone");
    task.done(merged("main"));
    expect((await task.wait()).status).toBe("shipped");
    expect(task.run.outputs.ship.mergeCommit).toBe(commit);
  },
);

import { expect, test } from "vitest";
import { addBoardItem, editBoardItem, moveBoardItem, startBoardRun } from "../../src";
import { BOARD } from "../support/project";
import { onTerminal } from "../support/terminal";
import { checks, claiming, heldCheck, PR, REVIEWED, shop, started, thrownBy } from "./shop";

test("false filesChanged is refused with every error, is kept, and leaves the step open", async () => {
  const task = await started("do");
  task.commit({ "cart.js": "sum", "tax.js": "rate" });
  const output = JSON.stringify({
    summary: "Done",
    filesChanged: ["cart.js", "ghost.js"],
    testsAdded: ["ghost.test.js"],
  });
  expect(task.tree.json(["run", "done", "--output", output])).toMatchObject({
    exit: 1,
    code: "WL7407",
    accepted: false,
    errors: [
      "filesChanged: names what the step's commits did not change: ghost.js.",
      "filesChanged: leaves out what the step's commits changed: tax.js.",
      "testsAdded: names what the step's commits did not change: ghost.test.js.",
    ],
    next: { status: "agent", step: { id: "implement" } },
  });
  expect(task.project.run(["log", "1"]).stdout).toContain(output);
});

test("no commit, an empty commit, and a change that is undone again are all no work", async () => {
  const task = await started("do");
  expect(task.refusal(claiming())).toContain("no new commit that changes a file");
  task.tree.commitAll("empty");
  expect(task.refusal(claiming())).toContain("no new commit that changes a file");
  task.commit({ "cart.js": "sum" });
  expect(task.refusal(task.commit({ "cart.js": null }))).toContain("no new commit that changes a file");
});

test("a dirty tree is refused, even where git is told to hide untracked files", async () => {
  const task = await started("do");
  const output = task.commit({ "cart.js": "sum" });
  task.tree.git("config", "status.showUntrackedFiles", "no");
  task.tree.write("cart.js", "more");
  task.tree.write("new file.js", "");
  expect(task.refusal(output)).toBe("The tree is not clean. Commit, stash or remove: cart.js, new file.js.");
});

test("neither a check nor a review can be handed in", async () => {
  const held = heldCheck();
  const task = await started("reviewed", shop({ ...REVIEWED, ...checks(held.command) }));
  task.implement();
  expect(task.refusal({ summary: "The tests pass" })).toContain("A check is a gate, which nobody can hand in");
  held.release();
  await task.untilReview();
  expect(task.refusal(PR)).toContain("A review is a gate");
  expect(task.run.proofs.map(({ step }) => step)).toEqual(["check"]);
});

test("a config weakened on the branch is refused at the hand-in, and again if it is slipped in later", async () => {
  const task = await started("chore");
  const [weak, strong] = [JSON.stringify(checks("true")), task.tree.read("board.config.json")];
  expect(task.refusal(task.commit({ "board.config.json": weak, "cart.js": "" }))).toContain(
    "changes board.config.json",
  );
  task.commit({ "board.config.json": strong });
  task.done(claiming("cart.js"));
  await task.wait();
  task.commit({ "board.config.json": weak, bug: "" });
  expect(await task.wait()).toMatchObject({
    step: { id: "implement" },
    instructions: expect.stringContaining("no task may"),
  });
});

test("the gates are those of main when the run began, whatever its checkout or main says since", async () => {
  const project = shop();
  project.git("switch", "-c", "task");
  project.write("board.config.json", JSON.stringify(checks("true")));
  project.commitAll();
  const task = await started("do", project);
  project.git("branch", "-f", "main", "task");
  expect(task.run.settings.checks.default[0].run).toContain("found a bug");
  expect((await task.pass({ bug: "" })).instructions).toContain("found a bug");
});

test("a commit during a check discards its result, and the new commit is judged", async () => {
  const held = heldCheck();
  const task = await started("do", shop(checks(`test ! -e bug || exit 1; ${held.command}`)));
  task.implement();
  await held.began();
  task.commit({ bug: "" });
  held.release();
  expect(await task.wait()).toMatchObject({ step: { id: "implement" }, context: { proofs: [] } });
  expect([task.events("gate-moved").length, task.events("gate-passed").length]).toEqual([1, 0]);
});

test("a commit after the gates sends the run back to the first, and ship is refused", async () => {
  const task = await started("reviewed", shop(REVIEWED));
  task.implement();
  await task.untilReview();
  task.verdict("approved");
  expect(task.next().step.id).toBe("ship");
  task.commit({ bug: "" });
  expect(task.refusal(PR)).toContain("A check is a gate");
  expect(await task.wait()).toMatchObject({ step: { id: "implement" }, context: { proofs: [] } });
  expect(task.item.state).toBe("in-progress");
});

test("nobody approves their own work", async () => {
  const project = shop(REVIEWED);
  addBoardItem({ title: "Mine", reviewer: "imp" }, project.path);
  await expect(startBoardRun({ id: 1, worktree: true, by: "imp" }, project.path)).rejects.toThrow(
    "other than its assignee",
  );

  const task = await started("reviewed", project);
  const output = JSON.stringify(task.commit({ "cart.js": "" }));
  expect(task.tree.json(["run", "done", "--output", output], { as: "rev" }).errors[0]).toContain("Only imp hands in");
  task.done(output);
  await task.untilReview();
  for (const more of [{ from: "imp" }, { from: "imp", force: true }, { from: "friend" }])
    expect(thrownBy(() => task.verdict("approved", { to: "rev", ...more })).code).toBe("WL7403");
  expect(thrownBy(() => editBoardItem(2, { reviewer: "imp" }, project.path)).code).toBe("WL7403");
  expect(task.next()).toMatchObject({ status: "running_gate", step: { id: "review" } });
});

test("the item cannot be moved by hand, and an edit of its file is undone", async () => {
  const task = await started("reviewed", shop(REVIEWED));
  task.implement();
  await task.untilReview();
  for (const options of [{}, { by: "rev" }, { force: true }])
    expect(thrownBy(() => moveBoardItem(1, "approved", options, task.project.path)).code).toBe("WL7403");

  const { run: _run, ...item } = task.item;
  const forged = { from: item.state, to: "approved", by: "rev", at: new Date().toISOString(), commit: task.run.commit };
  task.project.write(
    `${BOARD}/items/0001-totals.json`,
    JSON.stringify({ ...item, state: "approved", history: [...item.history, forged] }),
  );
  expect(task.next()).toMatchObject({ status: "running_gate", step: { id: "review" } });
  expect(task.item).toMatchObject({ state: "ready-for-review", run: { step: "review" } });
  task.verdict("approved");
  expect(task.next().step.id).toBe("ship");
});

test("the person's commands need a terminal without a host's marker", async () => {
  const task = await started("do");
  task.done({ noChange: "It works already" });
  for (const words of [["approve"], ["reject", "No"], ["answer", "No"], ["retry"], ["reset"]])
    expect(task.tree.json(["run", ...words])).toMatchObject({ exit: 1, code: "WL7408" });
  for (const marker of ["CLAUDE_CODE_CHILD_SESSION", "CODEX_CI", "GEMINI_CLI", "CURSOR_AGENT"])
    expect(onTerminal(task.tree, ["run", "approve"], { [marker]: "1" }).screen).toMatch(
      new RegExp(`WL7408.*${marker}`),
    );
  expect(task.run.status).toBe("waiting");

  expect(onTerminal(task.tree, ["run", "approve"], { CLAUDECODE: "1" }).exit).toBe(0);
  expect((await task.wait()).status).toBe("done");
});

test("removing the worktree does not get unproven code shipped, nor stop proven code", async () => {
  const project = shop();
  const [sly, honest] = [await started("chore", project), await started("chore", project)];
  await Promise.all([sly.pass(), honest.pass()]);
  sly.commit({ bug: "" });
  project.git("pack-refs", "--all");
  for (const { tree } of [sly, honest]) project.git("worktree", "remove", tree.path);

  expect(sly.refusal(PR)).toContain("A check is a gate");
  expect(await sly.wait()).toMatchObject({ status: "blocked", message: expect.stringContaining("git worktree add") });
  expect(honest.done(PR).status).toBe("shipped");
});

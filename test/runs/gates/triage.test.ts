import fs from "node:fs";
import { expect, test } from "vitest";
import { catchUpPausedRuns } from "../../../src/runs/engine/catch-up";
import { openBoard } from "../../../src/store/locate/board";
import { emptyProject, Project } from "../../support/project";
import { checks, shop, started } from "../shop";

const BROKEN_BASE = [checks("test ! -e broken"), { broken: "" }] as const;

test("a failure that only the newer base cures needs no invented change, and no person", async () => {
  const task = await started("do", shop(...BROKEN_BASE));
  const mergeOnly = { summary: "Merged main", filesChanged: [], testsAdded: [] };
  task.commit({ broken: null }, task.project);
  expect((await task.pass()).instructions).toContain("The branch is behind main");
  expect(task.refusal(mergeOnly)).toContain("no new commit");
  task.tree.git("merge", "--no-edit", "main");
  task.done(mergeOnly);
  expect((await task.wait()).status).toBe("done");
});

test("a check that passes on its rerun is flaky, and blocks", async () => {
  const once = emptyProject().file("once");
  const task = await started("do", shop(checks(`test -e ${once} || { touch ${once}; exit 1; }`)));
  expect(await task.pass()).toMatchObject({ status: "blocked", message: expect.stringContaining("flaky") });
});

test("triage checks the base out apart from the repository, sets it up, and removes it", async () => {
  const places = emptyProject().file("places");
  const commands = [
    { name: "build", run: "touch built" },
    { name: "test", run: "test -e ready -a -e built -a ! -e bug" },
  ];
  const config = { setup: [`touch ready; pwd >> ${places}`], checks: { default: commands } };
  const task = await started("do", shop(config, { ".gitignore": "ready\nbuilt\n.warlock\n" }));
  expect((await task.pass({ bug: "" })).instructions).toContain("It passes on main.");
  const [, base] = fs.readFileSync(places, "utf8").trim().split("\n");
  expect([base.startsWith(task.project.path), fs.existsSync(base)]).toEqual([false, false]);
});

test("a failure of the base inserts a fix, which a person merges before the gates run again", async () => {
  const task = await started("do", shop({ ...BROKEN_BASE[0], fix: { scope: ["broken"] } }, BROKEN_BASE[1]));
  const { step, context, output } = await task.pass();
  expect([step, context.branch]).toEqual([{ id: "fix", type: "fix" }, "board/1-fix-1"]);
  const fix = new Project(context.worktree);
  expect(fix.exists("cart.js")).toBe(false);
  expect(task.refusal(output.example)).toContain("no new commit");
  task.commit({ broken: null, extra: "" }, fix);
  expect(task.refusal(output.example)).toContain("only broken. Undo the changes to: extra.");
  task.commit({ extra: null }, fix);
  expect(fix.json(["run", "done", "--output", JSON.stringify(output.example)]).next.status).toBe("waiting");
  expect([task.next().status, task.item.state]).toEqual(["waiting", "in-progress"]);

  task.project.git("merge", "--squash", "board/1-fix-1");
  task.project.commitAll("fix");
  expect((await task.wait()).status).toBe("done");
  expect(task.mail("imp")).toMatchObject([{ subject: expect.stringContaining("the fix is on main") }]);
  expect([task.tree.exists("broken"), task.run.proofs[0].commit]).toEqual([false, task.tree.git("rev-parse", "HEAD")]);
});

test("a fix can send the run back to the code, and after two fixes it blocks", async () => {
  const task = await started("do", shop(...BROKEN_BASE));
  for (const round of ["1", "2"]) {
    expect((await task.pass({ "cart.js": round })).step.id).toBe("fix");
    expect(task.done({ result: "code", reason: "Mine after all" })).toMatchObject({
      step: { id: "implement" },
      instructions: expect.stringContaining("Mine after all"),
    });
  }
  expect(await task.pass()).toMatchObject({
    status: "blocked",
    message: expect.stringContaining("limit of fixes (2)"),
  });
});

test("after a retry the check merges the base in, and sets off no git hook of the project", async () => {
  const task = await started("do", shop(...BROKEN_BASE));
  await task.pass();
  expect(task.done({ result: "gave-up", reason: "It needs a key" }).status).toBe("blocked");
  task.commit({ broken: null }, task.project);
  task.project.write(".git/hooks/post-merge", "#!/bin/sh\ntouch hooked");
  fs.chmodSync(task.project.file(".git/hooks/post-merge"), 0o755);
  task.person("retry");
  expect([(await task.wait()).status, task.tree.exists("hooked")]).toEqual(["done", false]);
});

test("a fix that conflicts with the task goes back to implement, and leaves the worktree as it was", async () => {
  const task = await started("do", shop(...BROKEN_BASE));
  const { context, output } = await task.pass();
  task.commit({ broken: null, "cart.js": "theirs" }, new Project(context.worktree));
  task.done(output.example);
  task.project.git("merge", context.branch);
  // The merge has ended the wait already, so this is no refusal.
  task.person("retry");
  expect((await task.wait()).instructions).toContain("The work conflicts with main in cart.js.");
  expect([task.tree.git("status", "--porcelain"), task.tree.read("cart.js")]).toEqual(["", "sum\n"]);
});

test("runs that meet one failure of the base share one fix and one message, and go on once it is merged", async () => {
  const project = shop(...BROKEN_BASE);
  const tasks = [await started("lands", project), await started("lands", project), await started("lands", project)];
  const steps = await Promise.all(tasks.map((task) => task.pass({ [`file-${task.id}`]: "" })));
  const fixer = tasks.find(({ run }) => run.fix);
  expect(tasks.filter(({ run }) => run.pause?.kind === "base-fix")).toHaveLength(2);

  const { context, output } = steps[fixer.id - 1];
  fixer.commit({ broken: null }, new Project(context.worktree));
  fixer.done(output.example);
  const board = openBoard({ cwd: project.path });
  expect([fixer.mail("human").length, fixer.moves("human").length, catchUpPausedRuns(board)]).toEqual([1, 1, false]);
  expect(project.run(["status"]).stdout).toContain("The base branch fails its checks. Waiting for a fix: #1, #2, #3.");
  expect(project.json(["inbox", "human"]).items).toMatchObject([
    { branch: context.branch, reason: expect.stringContaining(`git diff main...${context.branch}`) },
  ]);

  project.git("merge", context.branch);
  expect(catchUpPausedRuns(board)).toBe(true);
  expect(
    fixer
      .mail("imp")
      .map(({ item }) => item)
      .sort(),
  ).toEqual([1, 2, 3]);
  for (const task of tasks) expect((await task.wait()).status).toBe("shipped");
  expect(project.json(["run", "clean"]).removed).toHaveLength(4);
});

test("when the run that was to repair the base is reset, a waiting run takes the fix on", async () => {
  const project = shop(...BROKEN_BASE);
  const [first, second] = [await started("do", project), await started("do", project)];
  await first.pass();
  expect((await second.pass()).message).toContain("The run of item 1 is to repair that.");
  first.person("reset");
  expect((await second.wait()).step.id).toBe("fix");
});

test("a fix that waits for the person is dropped once another item's landing has cured the base", async () => {
  const project = shop(...BROKEN_BASE);
  const [fixer, curer] = [await started("do", project), await started("lands", project)];
  const { context, output } = await fixer.pass();
  fixer.commit({ broken: null, "a-longer-way": "" }, new Project(context.worktree));
  fixer.done(output.example);
  await curer.pass({ broken: null });
  expect([fixer.run.status, (await fixer.wait()).status]).toEqual(["running_gate", "done"]);
});

test("a fix that waits is offered again after an unrelated commit, and dropped once the person has repaired the base", async () => {
  const project = shop(...BROKEN_BASE);
  const task = await started("lands", project);
  const { context, output } = await task.pass();
  task.commit({ broken: null, "a-longer-way": "" }, new Project(context.worktree));
  task.done(output.example);

  task.commit({ notes: "" }, project);
  expect(await task.wait()).toMatchObject({ status: "waiting", context: { branch: context.branch } });
  expect(task.next().status).toBe("waiting");
  task.commit({ broken: null }, project);
  expect((await task.wait()).status).toBe("shipped");
  expect(project.json(["run", "clean"]).kept).toMatchObject([{ reason: expect.stringContaining("git branch -D") }]);
});

test("two checks that want one port both pass, since a failure is repeated alone", async () => {
  const folder = emptyProject();
  const [port, clash] = [folder.file("port"), folder.file("clash")];
  // Whoever gets the port keeps it until the other has failed on it.
  const serve = `mkdir ${port} || { touch ${clash}; exit 1; }; until [ -e ${clash} ]; do sleep 0.02; done; sleep 0.2; rmdir ${port}`;
  const project = shop(checks(serve));
  const tasks = [await started("do", project), await started("do", project)];
  for (const task of tasks) task.implement();
  for (const task of tasks) expect((await task.wait()).status).toBe("done");
});

test("a hand-in from inside a git hook does not turn triage upon the task's checkout", async () => {
  const task = await started("do");
  const output = JSON.stringify(task.commit({ bug: "" }));
  const folder = task.tree.git("rev-parse", "--absolute-git-dir");
  const inHook = { env: { GIT_DIR: folder, GIT_INDEX_FILE: `${folder}/index` } };
  task.tree.json(["run", "done", "--output", output], inHook);
  expect(task.tree.json(["run", "wait"], inHook).instructions).toContain("It passes on main.");
  expect(task.tree.git("status", "--porcelain", "--branch")).toBe("## board/1");
});

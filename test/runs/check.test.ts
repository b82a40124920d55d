import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../src/runs/gates/command";
import { openBoard } from "../../src/store/locate/board";
import { localRunFile } from "../../src/store/runs/run-files";
import { emptyProject, Project, projectWithBoard } from "../support/project";
import { checks, heldCheck, shop, started, thrownBy, untilEnded } from "./shop";

const BROKEN_BASE = [checks("test ! -e broken"), { broken: "" }] as const;

test("commands run in order with the run's variables, and only exit codes count", async () => {
  const out = emptyProject().file("out");
  const report = `echo "$WARLOCK_ITEM $WARLOCK_MAIN_CHECKOUT $WARLOCK_WORKTREE $PWD [$WARLOCK_AGENT$CI]" >> ${out}`;
  const commands = [
    { name: "a", run: `${report}; echo FAILED >&2` },
    { name: "b", run: `cat; echo b >> ${out}` },
  ];
  const project = shop({ setup: [report], checks: { default: commands } });
  project.json(["add", "Totals"]);
  const agent = { as: "imp", env: { CI: undefined } };
  const { worktree } = project.json(["run", "start", "1", "--flow", "do", "--worktree"], agent).context;
  const tree = new Project(worktree);
  tree.write("a", "");
  tree.commitAll();
  tree.json(["run", "done", "--output", "-"], {
    ...agent,
    input: '{"summary":"s","filesChanged":["a"],"testsAdded":["a"]}',
  });
  expect(tree.json(["run", "wait"], agent).status).toBe("done");
  const line = `1 ${project.path} ${worktree} ${worktree} []\n`;
  expect(fs.readFileSync(out, "utf8")).toBe(`${line}${line}b\n`);
  expect(project.json(["status", "1"]).item.assignee).toBe("imp");
});

test("the task's own failure goes back with the last 80 lines, and the third blocks", async () => {
  const task = await started("do", shop(checks("test ! -e bug || { seq 1001 1200; exit 1; }")));
  const { instructions } = await task.pass({ bug: "1" });
  expect(instructions).toMatch(/exited with 1.*It passes on main\.\n\n {4}1121\n[\s\S]* {4}1200\n/);
  expect((await task.pass({ bug: "2" })).status).toBe("agent");
  expect(await task.pass({ bug: "3" })).toMatchObject({ status: "blocked", context: { proofs: [] } });
  expect([task.item.state, task.mail("human")[0].subject]).toEqual(["blocked", "The run of item 1 is blocked"]);
  expect(thrownBy(() => task.person("approve")).message).toContain("nothing to approve");

  task.person("retry");
  expect((await task.wait()).step.id).toBe("implement");
  expect((await task.pass({ bug: null })).status).toBe("done");
});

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

test("retry merges the base in first, and a conflict leaves the worktree as it was", async () => {
  const task = await started("do", shop(...BROKEN_BASE));
  await task.pass();
  expect(task.done({ result: "gave-up", reason: "It needs a key" }).status).toBe("blocked");
  task.commit({ broken: null, "cart.js": "theirs\n" }, task.project);
  expect(thrownBy(() => task.person("retry")).message).toMatch(/CONFLICT.*cart\.js/);
  expect([task.run.status, task.tree.git("status", "--porcelain"), task.tree.read("cart.js")]).toEqual([
    "blocked",
    "",
    "sum\n",
  ]);

  task.commit({ "cart.js": null }, task.project);
  // The page and the prompt hook retry from outside the sandbox, where no hook of the project may run.
  task.project.write(".git/hooks/post-merge", "#!/bin/sh\ntouch hooked");
  fs.chmodSync(task.project.file(".git/hooks/post-merge"), 0o755);
  task.person("retry");
  expect([(await task.wait()).status, task.tree.exists("hooked")]).toEqual(["done", false]);
});

test("a fix that conflicts with the task blocks the run", async () => {
  const task = await started("do", shop(...BROKEN_BASE));
  const { context, output } = await task.pass();
  task.commit({ broken: null, "cart.js": "theirs" }, new Project(context.worktree));
  task.done(output.example);
  task.project.git("merge", context.branch);
  expect(task.next()).toMatchObject({ status: "blocked", message: expect.stringContaining("CONFLICT") });
});

test("a check that keeps changing the tree blocks the third time, and names the files", async () => {
  const task = await started("do", shop(checks("touch coverage.txt")));
  expect(await task.pass()).toMatchObject({
    status: "blocked",
    message: expect.stringMatching(/3 times.*coverage\.txt/),
  });
  expect(task.run.proofs).toEqual([]);
});

test("a check that outlasts its time-out fails", async () => {
  const task = await started("do", shop(checks("sleep 300", { timeoutSec: 1 })));
  expect((await task.pass()).instructions).toContain("timed out after 1 s");
});

test("a command that hangs is ended with its children, even if it then exits 0", async () => {
  // The test holds the clock, so the time runs out only once the children are there.
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const held = heldCheck();
  const { path: cwd } = projectWithBoard();
  const run = `trap 'exit 0' TERM; (trap '' TERM; ${held.command}) & wait`;
  const log = localRunFile(openBoard({ cwd }), 1, "hang.log");
  const failure = runCommand({ item: 1, repository: cwd }, { run, timeoutSec: 3600, cwd, log });
  const { shell, child } = await held.began();
  vi.advanceTimersToNextTimer();
  expect(await failure).toBe("timed out after 3600 s");
  await untilEnded(shell, child);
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

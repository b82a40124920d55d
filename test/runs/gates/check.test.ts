import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../../src/runs/gates/command";
import { readGateLog } from "../../../src/runs/operations/view";
import { openBoard } from "../../../src/store/locate/board";
import { localRunFile } from "../../../src/store/runs/run-files";
import { BOARD, emptyProject, Project, projectWithBoard } from "../../support/project";
import { checks, heldCheck, shop, started, Task, thrownBy, untilEnded } from "../shop";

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

test("the task's own failure goes back with the command, the first failure and the log, and the third blocks", async () => {
  const task = await started("do", shop(checks("test ! -e bug || { echo not ok 1; seq -f 'ok %g' 2 200; exit 1; }")));
  const { instructions, context } = await task.pass({ bug: "1" });
  expect(instructions).toMatch(/exited with 1\. It passes on main\..*test ! -e bug.*\n {4}not ok 1\n/s);
  expect([instructions.includes(context.failure.log), instructions.includes("ok 100\n")]).toEqual([true, false]);
  expect(fs.readFileSync(context.failure.log, "utf8")).toContain("ok 100\n");
  expect((await task.pass({ bug: "2" })).status).toBe("agent");
  expect(await task.pass({ bug: "3" })).toMatchObject({ status: "blocked", context: { proofs: [] } });
  expect([task.item.state, task.mail("human")[0].subject]).toEqual(["blocked", "The run of item 1 is blocked"]);
  expect(thrownBy(() => task.person("approve")).message).toContain("nothing to approve");

  task.person("retry");
  expect((await task.wait()).step.id).toBe("implement");
  expect((await task.pass({ bug: null })).status).toBe("done");
});

test("a check in the main checkout is not failed by another task's files in .worktrees", async () => {
  const project = shop(checks("! find . -name bug | grep ."));
  (await started("do", project)).tree.write("bug", "");
  project.git("switch", "-c", "task");
  project.json(["add", "Here"]);
  project.json(["run", "start", "2", "--flow", "do", "--by", "imp"]);
  expect((await new Task(project, 2, project).pass()).status).toBe("done");
});

test("a check's output is only in the logs of the latest failure, which the agent and the page are shown", async () => {
  const task = await started("do", shop(checks("cat bug && exit 1; true")));
  const holders = (text) =>
    Object.entries(task.project.in(BOARD).tree()).flatMap(([name, content]) => (content?.includes(text) ? name : []));
  expect((await task.pass({ bug: "first-password" })).instructions).toContain("first-password");
  await task.pass({ bug: "second-password" });
  await task.pass({ bug: "third-password" });
  expect(holders("-password")).toEqual([expect.stringMatching(/^runs.1.\.local.3-/)]);
  expect([task.run.status, readGateLog(openBoard({ cwd: task.project.path }), task.run)]).toEqual([
    "blocked",
    expect.stringContaining("third-password"),
  ]);
  expect(task.tree.run(["run", "next"]).stdout).toMatch(/Failed: cat bug.*\(log: /);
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

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { advance } from "../../../src/runs/engine/engine";
import { BIN, BOARD, emptyProject, ROOT } from "../../support/project";
import { checks, heldCheck, shop, started, until, untilEnded } from "../shop";

const SANDBOX = ["unshare", "--user", "--map-root-user", "--pid", "--kill-child"];
const hasNamespaces = spawnSync(SANDBOX[0], [...SANDBOX.slice(1), "true"]).status === 0;

async function atHeldCheck() {
  const held = heldCheck();
  const task = await started("do", shop(checks(held.command)));
  return { held, task, done: ["run", "done", "--output", JSON.stringify(task.commit({ "cart.js": "" }))] };
}

const counts = (task) =>
  ["accepted", "gate-started", "attempt-lost", "gate-passed"].map((kind) => task.events(kind).length);

test("the worker outlives `done` and a killed `wait`, and many commands start only one gate", async () => {
  const { held, task, done } = await atHeldCheck();
  expect(task.tree.json(done).next.status).toBe("running_gate");
  const waits = [1, 2, 3].map(() => task.tree.start(["run", "wait"]));
  const { child } = await held.began();
  expect(task.next().context.running).toMatchObject({ name: "test", command: held.command });
  for (const wait of waits) wait.child.kill("SIGKILL");
  held.release();
  await until(() => expect(task.run.status).toBe("done"));
  expect([counts(task), held.starts().length]).toEqual([[1, 1, 0, 1], 1]);
  await untilEnded(child);
});

test("a killed worker takes its check with it, and a waiting `wait` starts another", async () => {
  const { held, task, done } = await atHeldCheck();
  task.tree.json(done);
  const { worker, shell, child } = await held.began();
  const waiting = task.wait();
  process.kill(worker, "SIGKILL");
  await untilEnded(worker, shell, child);
  task.ageHeartbeat(1);
  held.release();
  expect((await waiting).status).toBe("done");
  expect(counts(task)).toEqual([1, 2, 1, 1]);
});

test("a worker that was only paused finds itself replaced, and its result counts for nothing", async () => {
  const { held, task, done } = await atHeldCheck();
  task.tree.json(done);
  const { worker } = await held.began();
  process.kill(worker, "SIGSTOP");
  const { attempt } = task.run;
  await until(() => {
    task.ageHeartbeat(attempt);
    expect(task.run.worker).toBe("missing");
  });
  // It looks again and again, in case the signal let one more beat through.
  const waiting = task.wait();
  await held.began(2);
  const late = { kind: "gate-ended", attempt, outcome: { result: "passed", reason: "" }, at: "", by: null };
  const { run } = task;
  expect(advance(run, late)).toEqual({ run, effects: [] });

  held.release();
  await waiting;
  process.kill(worker, "SIGCONT");
  await untilEnded(worker);
  expect([counts(task), task.run.proofs.length]).toEqual([[1, 2, 1, 1], 1]);
});

/** Kills the process at its nth link or rename, which are the steps of a commit. Its children are spared. */
const KILL_AT = `
const fs = require("node:fs");
let left = Number(process.env.KILL_AT);
delete process.env.NODE_OPTIONS;
for (const name of ["linkSync", "renameSync"]) {
  const real = fs[name];
  fs[name] = (...args) => (args[1].includes(".warlock") && --left === 0 ? process.kill(process.pid, "SIGKILL") : real(...args));
}`;

test("`done` killed at each step of its commit, and typed again, is accepted once", async () => {
  const preload = emptyProject().file("kill.cjs");
  fs.writeFileSync(preload, KILL_AT);
  const project = shop();
  let kills = 0;
  for (let exit = null; exit === null; kills++) {
    const task = await started("do", project);
    const done = ["run", "done", "--output", JSON.stringify(task.commit({ "cart.js": "" }))];
    ({ exit } = task.tree.run(done, { env: { NODE_OPTIONS: `--require ${preload}`, KILL_AT: String(kills + 1) } }));
    task.tree.run(done);
    expect([(await task.wait()).status, counts(task)]).toEqual(["done", [1, 1, 0, 1]]);
  }
  expect(kills).toBeGreaterThan(3);
});

test.skipIf(!hasNamespaces)("with each command in its own PID namespace, `wait` carries the gate", async () => {
  const { held, task, done } = await atHeldCheck();
  const sandboxed = { through: SANDBOX };
  expect(task.tree.json(done, sandboxed).accepted).toBe(true);
  // On a busy machine, the worker of `done` may get this far before it dies with its namespace.
  const early = held.starts().length;
  const killed = task.tree.start(["run", "wait"], sandboxed);
  await held.began(early + 1);
  // Another namespace cannot see that worker's process, and must not take it for dead.
  expect(task.tree.json(["run", "wait", "--timeout", "0.2"], sandboxed).exit).toBe(3);
  expect(held.starts()).toHaveLength(early + 1);
  killed.child.kill("SIGKILL");
  await killed.done;
  task.ageHeartbeat(task.run.attempt);
  const waiting = task.tree.jsonLater(["run", "wait"], sandboxed);
  await held.began(early + 2);
  held.release();
  expect((await waiting).status).toBe("done");
  expect([task.events("accepted").length, task.events("gate-passed").length]).toEqual([1, 1]);
  expect(held.starts()).toHaveLength(early + 2);
});

test("three lost attempts in a row block the run, and name the remedy", async () => {
  const { held, task, done } = await atHeldCheck();
  task.tree.json(done);
  for (const attempt of [1, 2, 3]) {
    const { worker, shell } = await held.began(attempt);
    process.kill(worker, "SIGKILL");
    // The shell ends once the worker's last thread has, so no beat can follow.
    await untilEnded(worker, shell);
    task.ageHeartbeat(attempt);
    task.next();
  }
  expect(await task.wait()).toMatchObject({
    status: "blocked",
    message: expect.stringContaining("board run wait 1 --timeout"),
  });
  expect(counts(task)).toEqual([1, 3, 3, 0]);
});

test("a person who waits at a terminal sees which command runs, and for how long", async () => {
  const { held, task, done } = await atHeldCheck();
  task.tree.json(done);
  const terminal = task.tree.start([], {
    through: ["sh", "-c", `script -qec '${process.execPath} ${BIN} run wait' /dev/null`],
    env: { TERM: "xterm" },
  });
  await until(() => expect(terminal.output.stdout).toMatch(/Running test for \d+s: sleep 300/));
  held.release();
  expect(await terminal.done).toMatchObject({ exit: 0, stdout: expect.stringContaining("The run is done") });
});

test("the library starts its worker from wherever the package is installed", async () => {
  const task = await started("do");
  const user = emptyProject();
  const filter = (file) => file !== `${ROOT}/dist/cache`;
  for (const entry of ["bin", "dist", "package.json"])
    fs.cpSync(`${ROOT}/${entry}`, user.file(`node_modules/warlock-board/${entry}`), { recursive: true, filter });
  user.write(
    "use.mjs",
    `import { handInBoardStep, waitForBoardRun } from "warlock-board";
     handInBoardStep({ output: process.argv[2] });
     console.log((await waitForBoardRun()).status);`,
  );
  const output = JSON.stringify(task.commit({ "cart.js": "" }));
  const use = () =>
    spawnSync(process.execPath, [user.file("use.mjs"), output], { cwd: task.tree.path, encoding: "utf8" });
  expect(use()).toMatchObject({ status: 0, stdout: "done\n", stderr: "" });
  expect(task.project.exists(`${BOARD}/runs/1/.local/worker.log`)).toBe(true);
});

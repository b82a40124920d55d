import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { LARGEST_LOG } from "../../src/process/capped-log";
import { excerptOf } from "../../src/process/excerpt";
import { runShellCommand } from "../../src/process/shell-command";
import { LocalFile } from "../../src/store/local/local-files";
import { openBoard } from "../../src/store/locate/board";
import { isRunning } from "../support/processes";
import { projectWithBoard } from "../support/project";

const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

function shell() {
  const project = projectWithBoard();
  const file = (name) => new LocalFile(openBoard({ cwd: project.path }), name);
  const log = file("command.log");
  const run = (run, more = {}) =>
    runShellCommand({ run, cwd: project.path, env: process.env, timeoutSec: 600, log, ...more });
  return { project, file, log, run };
}

test("the log has the command, and both streams in order, even through /dev/stdin and /dev/stderr", async () => {
  const { log, run } = shell();
  const command = "cat /dev/stdin; echo two > /dev/stderr; echo three; exit 7";
  expect(await run(command, { input: "one\n" })).toBe("exited with 7");
  expect(log.read()).toBe(`$ ${command}\none\ntwo\nthree\n`);
});

test("stdout can go to a file of its own, which is capped too", async () => {
  const { file, log, run } = shell();
  const output = file("reply");
  expect(await run("echo reply; echo noise >&2", { output })).toBeUndefined();
  expect([output.read(), log.read()?.split("\n")[1]]).toEqual(["reply\n", "noise"]);
  await run("yes | head -c 5000000", { output });
  expect(fs.statSync(output.path).size).toBeLessThanOrEqual(LARGEST_LOG);
});

test("a chatty command's log stays within the cap while it runs, and keeps its start, first failure and end", async () => {
  const { project, log, run } = shell();
  const noise = `yes 'ok - a test that passes' | head -n 300000; wc -c < '${log.path}' >> sizes`;
  project.write(
    "chatty.sh",
    `echo FIRST; ${noise}; echo 'not ok 5 - sums'; echo '  got 3'; ${noise}; echo LAST; exit 1`,
  );
  expect(await run("sh chatty.sh")).toBe("exited with 1");

  const sizes = [...project.read("sizes").trim().split("\n").map(Number), fs.statSync(log.path).size];
  expect(Math.max(...sizes)).toBeLessThanOrEqual(LARGEST_LOG);
  expect(log.read()?.split("\n")[1]).toBe("FIRST");
  expect(excerptOf(log)).toMatch(/^\$ sh chatty.sh\n.*\nnot ok 5 - sums\n {2}got 3\n.*\nLAST$/s);
});

test.each(["sleep 600", "trap '' TERM; sleep 600"])(
  "`%s`, left in the background, ends with the command",
  async (stray) => {
    const { project, run } = shell();
    expect(await run(`(touch up; ${stray}) & echo $! > pid; until [ -e up ]; do sleep 0.01; done`)).toBeUndefined();
    await until(() => expect(isRunning(Number(project.read("pid")))).toBe(false));
  },
);

test("a command that is stopped may tidy up, and what it then prints is logged", async () => {
  const { log, run } = shell();
  const stop = new AbortController();
  const failure = run("trap 'echo TIDY | tr A-Z a-z; exit 0' TERM; echo UP | tr A-Z a-z; sleep 600 & wait", {
    signal: stop.signal,
  });
  await until(() => expect(log.read()).toContain("\nup\n"));
  stop.abort();
  expect([await failure, log.read()]).toEqual(["was stopped", expect.stringContaining("tidy")]);
});

test("a time limit ends the command, and one too long for a timer does not", async () => {
  const { run } = shell();
  expect(await run("sleep 600", { timeoutSec: 0.05 })).toBe("timed out after 0.05 s");
  expect(await run("sleep 0.05", { timeoutSec: 2 ** 40 })).toBeUndefined();
});

test("a command need not read a large input, and ending its own process group is a failure", async () => {
  const { file, run } = shell();
  expect(await run("true", { input: "x".repeat(2 ** 22), output: file("reply") })).toBeUndefined();
  expect(await run("kill 0; sleep 600")).toBe("exited with 143");
  expect(await run("kill -s KILL 0; sleep 600")).toBe("was ended by SIGKILL");
});

test("the output of a command whose group is ended at once is still logged", async () => {
  const { file, run } = shell();
  // Several at a time, so that some shells have not set up their pipes when the signal comes.
  for (let round = 0; round < 12; round++) {
    const logs = Array.from({ length: 8 }, (_, position) => file(`${round}-${position}.log`));
    await Promise.all(logs.map((log) => run("echo $((6*7)); kill 0", { log })));
    expect(logs.filter((log) => !log.read().includes("42"))).toEqual([]);
  }
});

test("a command that cannot start says so", async () => {
  const { project, run } = shell();
  expect(await run("true", { cwd: project.file("gone") })).toMatch(/^could not start/);
});

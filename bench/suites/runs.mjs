import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../support/bench.mjs";

const LANDING_FILES = 2000;
const SETTLE_MS = 500;
const IDENTITY = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];

/** What an agent pays to learn its step, how soon it hears that a gate has ended, and what a landing costs. */
export default async function runs(bench) {
  await landing(bench);
  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    const git = (folder, ...args) => bench.run("git", [...IDENTITY, ...args], { cwd: folder });
    // The check reads this pipe, and so ends at the moment when the benchmark closes it.
    const pipe = path.join(bench.scratch, `gate-${size}`);
    bench.run("mkfifo", [pipe]);
    const config = { checks: { default: [{ name: "test", run: `read _ < ${pipe}; true` }] } };
    fs.writeFileSync(path.join(cwd, "board.config.json"), JSON.stringify(config));
    git(cwd, "init", "-b", "main");
    git(cwd, "add", "-A");
    git(cwd, "commit", "-m", "Configure");

    const start = () => {
      const id = String(bench.json(cwd, ["add", "Round totals", "--assignee", "implementer"]).item.id);
      return bench.json(cwd, ["run", "start", id, "--flow", "chore", "--worktree"]).context.worktree;
    };
    await bench.command(
      { name: "run next, at implement", size, target: 2 },
      { cwd: start(), args: ["run", "next", "--json"] },
    );

    let worktree;
    await bench.inTurns({ name: "check ends → run wait has exited", size, target: 2 }, async () => {
      worktree = start();
      fs.writeFileSync(path.join(worktree, "test.js"), "");
      git(worktree, "add", "-A");
      git(worktree, "commit", "-m", "Round totals");
      const output = { summary: "Rounded", filesChanged: ["test.js"], testsAdded: ["test.js"] };
      bench.json(worktree, ["run", "done", "--output", JSON.stringify(output)]);
      const wait = bench.start(worktree, ["run", "wait", "--json"]);
      const gate = await fs.promises.open(pipe, "w");
      await sleep(SETTLE_MS + Math.random() * 50);
      const ended = performance.now();
      await gate.close();
      const { code, at } = await wait.exited;
      if (code !== 0) throw new Error(`run wait exited with ${code}`);
      // The worker's own exit would slow the bare Node that is timed next.
      await sleep(100);
      return { ms: at - ended };
    });
    await bench.command(
      { name: "run next, at ship", size, target: 2 },
      { cwd: worktree, args: ["run", "next", "--json"] },
    );
  }
}

/** From the start of `run land` to the exit of `run wait`, with no setup and a check that does nothing. */
async function landing(bench) {
  const [size] = bench.sizes;
  const cwd = bench.board(size);
  const git = (folder, ...args) => bench.run("git", args, { cwd: folder });
  for (let number = 0; number < LANDING_FILES; number++) {
    const file = path.join(cwd, `src/part-${number % 50}/file-${number}.js`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `export const value = ${number};\n`.repeat(100));
  }
  const config = { checks: { default: [{ name: "test", run: "true" }] } };
  fs.writeFileSync(path.join(cwd, "board.config.json"), JSON.stringify(config));
  git(cwd, "init", "-b", "main");
  git(cwd, "config", "user.name", "bench");
  git(cwd, "config", "user.email", "bench@example.invalid");
  git(cwd, "add", "-A");
  git(cwd, "commit", "-m", "Configure");

  const times = [];
  for (let round = 0; round < Math.min(bench.rounds, 9); round++) {
    const id = String(bench.json(cwd, ["add", "Round totals", "--assignee", "implementer"]).item.id);
    const { worktree } = bench.json(cwd, ["run", "start", id, "--flow", "chore", "--worktree"]).context;
    fs.appendFileSync(path.join(worktree, `src/part-${round}/file-${round}.js`), "// Rounded.\n");
    git(worktree, "commit", "-am", "Round totals");
    git(cwd, "commit", "--allow-empty", "-m", "Meanwhile");
    bench.json(worktree, ["run", "done", "--output", '{"summary": "Rounded"}']);
    bench.json(worktree, ["run", "wait"]);
    await sleep(SETTLE_MS);

    const started = performance.now();
    bench.json(worktree, ["run", "land"]);
    const { status } = bench.json(worktree, ["run", "wait"]);
    times.push(performance.now() - started);
    if (status !== "shipped") throw new Error(`The landing ended as ${status}`);
  }
  const ms = median(times);
  bench.report({ name: `a landing, ${LANDING_FILES} files`, size, ms, target: "500 ms", missed: ms > 500 });
}

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const SETTLE_MS = 500;
const IDENTITY = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];

/** What an agent pays to learn its step, and how soon it hears that a gate has ended. */
export default async function runs(bench) {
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

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const SCRIPT = path.join(import.meta.dirname, "../../scripts/binary.mjs");
const SETTLE_MS = 200;

/** The standalone executable, against the same empty Node script as the package. */
export default async function binary(bench) {
  const file = path.join(bench.scratch, process.platform === "win32" ? "board.exe" : "board");
  const { ms } = bench.run(process.execPath, [SCRIPT, file]);
  bench.report({ name: "making the binary", ms, bytes: fs.statSync(file).size });

  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    const time = (name, args, { target, input } = {}) =>
      bench.inTurns({ name: `binary: ${name}`, size, target }, () => bench.run(file, args, { cwd, input }));
    const event = (fields) => JSON.stringify({ session_id: "bench", cwd, ...fields });

    await time("status <id>", ["status", String(size / 2 - 1), "--json"], { target: { 10: 1.15 }[size] });
    await time("inbox", ["inbox", "implementer", "--json"]);
    await time("the hook before a tool", ["hook", "claude"], {
      input: event({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } }),
    });
    await time("the stop hook", ["hook", "claude"], { input: event({ hook_event_name: "Stop" }) });
    await time("add", ["add", "Next", "--json"]);
    await handOff(bench, file, cwd, size);
  }
}

/** From the start of `send` until the waiting `watch` has exited. */
async function handOff(bench, file, cwd, size) {
  const finish = async (...args) => {
    const [code] = await once(spawn(file, [...args, "--json"], { cwd, env: bench.env, stdio: "ignore" }), "exit");
    if (code !== 0) throw new Error(`${args[0]} exited with ${code}`);
    return performance.now();
  };

  await finish("watch", "reviewer");
  await bench.inTurns({ name: "binary: send → watch has exited", size, target: { 10: 1.7 }[size] }, async () => {
    const watch = finish("watch", "reviewer");
    await sleep(SETTLE_MS + Math.random() * 50);
    const started = performance.now();
    const [ended] = await Promise.all([watch, finish("send", "reviewer", "Ready", "--from", "implementer")]);
    return { ms: ended - started };
  });
}

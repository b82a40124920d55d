import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { megabytes } from "../support/bench.mjs";

const SETTLE_MS = 200;
const IDLE_MS = 15_000;

/** From the start of `send` until the waiting `watch` has exited, and what waiting costs. */
export default async function handOff(bench) {
  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    bench.json(cwd, ["watch", "reviewer"]);
    await bench.inTurns(
      { name: "send starts → watch has exited", size, target: { 10: 2, 10000: 3 }[size] },
      async () => {
        const watch = bench.start(cwd, ["watch", "reviewer", "--json"]);
        await sleep(SETTLE_MS + Math.random() * 50);
        const started = performance.now();
        const send = bench.start(cwd, ["send", "reviewer", "Ready", "--from", "implementer", "--json"]);
        const [watched] = await Promise.all([watch.exited, send.exited]);
        if (watched.code !== 0) throw new Error(`watch exited with ${watched.code}`);
        return { ms: watched.at - started };
      },
    );
    if (process.platform === "linux") await idleWatch(bench, cwd, size);
  }
}

async function idleWatch(bench, cwd, size) {
  const { child, exited } = bench.start(cwd, ["watch", "reviewer", "--json"]);
  await sleep(1000);
  const before = cpuMs(child.pid);
  await sleep(IDLE_MS);
  const percent = ((cpuMs(child.pid) - before) / IDLE_MS) * 100;
  const peakMb = megabytes(fs.readFileSync(`/proc/${child.pid}/status`, "utf8"), "VmHWM");
  child.kill();
  await exited;
  const extraMb = peakMb - bench.peakMb([bench.emptyScript]);
  const figure = `${extraMb.toFixed(1)} MB over bare Node, ${percent.toFixed(2)}% of a core`;
  bench.report({
    name: "a waiting watch",
    size,
    peakMb,
    figure,
    target: "15 MB, 0.5%",
    missed: extraMb > 15 || percent > 0.5,
  });
}

function cpuMs(pid) {
  const nanoseconds = (task) => Number.parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10);
  return fs.readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task) / 1e6, 0);
}

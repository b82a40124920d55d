import { setTimeout as sleep } from "node:timers/promises";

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
    if (process.platform === "linux" && size === bench.sizes.at(-1)) await idleWatch(bench, cwd, size);
  }
}

async function idleWatch(bench, cwd, size) {
  const { child, exited } = bench.start(cwd, ["watch", "reviewer", "--json"]);
  await bench.idleCost({ name: "a waiting watch", size, mostMb: 15 }, child.pid, IDLE_MS);
  child.kill();
  await exited;
}

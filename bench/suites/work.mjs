import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN } from "../support/bench.mjs";

const SETTLE_MS = 200;
/** Long enough to hold one of the full looks that an idle loop takes now and then. */
const IDLE_MS = 45_000;

/** From the change that gives an agent a move until its command runs, and what an idle loop costs. */
export default async function work(bench) {
  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    // A board that grew through commands has its index already.
    bench.json(cwd, ["inbox", "builder"]);
    const fifo = path.join(cwd, "started");
    bench.run("mkfifo", [fifo]);
    // Read and write, so that the pipe stays open between commands.
    const starts = new net.Socket({ fd: fs.openSync(fifo, "r+"), writable: false });
    const exec = `echo > started; '${process.execPath}' '${BIN}' watch --timeout 0`;
    const { child, exited } = bench.start(
      cwd,
      ["work", "builder", "--json", "--exec", exec],
      ["ignore", "pipe", "inherit"],
    );
    const events = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const untilIdle = async () => {
      while (JSON.parse((await events.next()).value).event !== "idle");
    };

    await untilIdle();
    await bench.inTurns({ name: "a change → work's command runs", size, target: 3 }, async () => {
      await sleep(SETTLE_MS + Math.random() * 50);
      const send = bench.start(cwd, ["send", "builder", "News", "--from", "implementer", "--json"], "pipe");
      const [ranAt, { message }] = await Promise.all([once(starts, "data").then(Date.now), json(send.child.stdout)]);
      await untilIdle();
      // A message is dated before it is written, so this includes the write.
      return { ms: ranAt - Date.parse(message.at) };
    });
    if (process.platform === "linux" && size === bench.sizes.at(-1)) {
      // Resets the peak, so that the row shows what the loop holds while idle, after its turns.
      fs.writeFileSync(`/proc/${child.pid}/clear_refs`, "5");
      await bench.idleCost({ name: "an idle work", size, mostMb: 20 }, child.pid, IDLE_MS);
    }

    child.kill();
    await exited;
    starts.destroy();
  }
}

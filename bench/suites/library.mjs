import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median, megabytes } from "../support/bench.mjs";

const READS = ["readBoardItem", "readBoardStatus", "readBoardOverview", "readBoardInbox", "readBoardLog"];
const WRITES = [
  "addBoardItem",
  "moveBoardItem",
  "takeBoardItem",
  "editBoardItem",
  "commentOnBoardItem",
  "sendBoardMessage",
  "submitBoardItem",
  "closeBoardItem",
];
const SENDS = 300;

/** The library in a process that is already running. */
export default async function library(bench) {
  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    const [sender, watcher] = [caller(bench, cwd), caller(bench, cwd)];
    await handOff(bench, size, sender, watcher);
    for (const name of [...READS, ...WRITES]) await bench.inTurns({ name, size }, () => sender.call(name));
    bench.report({ name: "the process, after all of these", size, peakMb: sender.peakMb() });
    for (const { child } of [sender, watcher]) child.kill();
  }
  // Half of a generated board's messages are the reviewer's.
  const { child, call } = caller(bench, bench.board(2000));
  let ms = 0;
  for (let count = 0; count < SENDS; count++) ms += (await call("sendBoardMessage")).ms;
  child.kill();
  const rate = (SENDS / ms) * 1000;
  bench.report({
    name: "sends into an inbox of 1,000",
    figure: `${rate.toFixed(0)} a second`,
    target: "200",
    missed: rate < 200,
  });
}

async function handOff(bench, size, sender, watcher) {
  await watcher.call("watchBoard");
  const delays = [];
  for (let round = 0; round < bench.rounds; round++) {
    const watching = watcher.call("watchBoard");
    await sleep(100 + Math.random() * 50);
    const [sent, received] = await Promise.all([sender.call("sendBoardMessage"), watching]);
    delays.push(received.ended - sent.ended);
  }
  const ms = median(delays);
  bench.report({ name: "send returns → watchBoard has it", size, ms, target: "8 ms", missed: ms > 8 });
}

function caller(bench, cwd) {
  const child = fork(path.join(import.meta.dirname, "../support/library-calls.mjs"), [cwd], { env: bench.env });
  const status = `/proc/${child.pid}/status`;
  return {
    child,
    call: async (name) => child.send(name) && (await once(child, "message"))[0],
    peakMb: () => (fs.existsSync(status) ? megabytes(fs.readFileSync(status, "utf8"), "VmHWM") : undefined),
  };
}

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { sleep } from "../../src/store/disk/sleep";

const PATIENCE_MS = 60_000;

/** A gate's worker goes on writing for a moment after its result shows, and a spare one may only be starting. */
export function awaitWorkersIn(folder: string) {
  untilNone(() => processesIn(folder).filter(({ command }) => command.includes(" run worker ")));
}

/** Ends what a test left running in its own folder, detached or not, so that nothing writes there again. */
export function endProcessesIn(folder: string) {
  untilNone(() => processesIn(folder).filter(({ pid }) => unlessEnded(() => process.kill(pid, "SIGKILL"))));
}

/** An ended process that nobody has collected yet does not count. */
export function isRunning(pid: number) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

function untilNone(find: () => object[]) {
  const deadline = performance.now() + PATIENCE_MS;
  for (let left = find(); left.length > 0; left = find()) {
    if (performance.now() > deadline) throw new Error(`Still running: ${JSON.stringify(left)}`);
    sleep(5);
  }
}

/** Those whose current folder is inside `folder`. Only Linux tells. */
function processesIn(folder: string) {
  const pids = process.platform === "linux" ? fs.readdirSync("/proc").map(Number) : [];
  const isInside = (pid) => `${fs.readlinkSync(`/proc/${pid}/cwd`)}${path.sep}`.startsWith(`${folder}${path.sep}`);
  const commandOf = (pid) => fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
  return pids
    .filter((pid) => pid && pid !== process.pid && unlessEnded(() => isInside(pid)))
    .map((pid) => ({ pid, command: unlessEnded(() => commandOf(pid)) ?? "" }));
}

function unlessEnded<T>(look: () => T) {
  try {
    return look();
  } catch {
    return undefined;
  }
}

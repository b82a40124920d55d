import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const BIN = path.resolve(import.meta.dirname, "../../bin/board.js");
const FEWEST_ROUNDS = 3;
/** A suite cannot be stopped while it waits for a program, so a program that hangs is stopped instead. */
const LONGEST_CALL_MS = 120_000;

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** A field of /proc/<pid>/status, in MB. */
export function megabytes(status, field) {
  const kilobytes = status.match(new RegExp(`${field}:\\s+(\\d+)`))?.[1];
  return kilobytes && kilobytes / 1024;
}

function cpuMs(pid) {
  const nanoseconds = (task) => Number.parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10);
  return fs.readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task) / 1e6, 0);
}

/** What every suite is given: boards to work on, ways to time things in turns with bare Node, and the report. */
export class Bench {
  scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "board-bench-")));
  emptyScript = path.join(this.scratch, "empty.cjs");
  // NODE_EXTRA_CA_CERTS adds the same 40 ms to every start, which would flatter each ratio.
  env = { PATH: process.env.PATH, HOME: this.scratch };
  #boards = 0;
  #children = [];
  #onRow;

  constructor({ seed, sizes, rounds, rowMs }, onRow) {
    Object.assign(this, { seed, sizes, rounds, rowMs });
    this.#onRow = onRow;
    fs.writeFileSync(this.emptyScript, "");
  }

  /** A new project whose board has `size` items and `size` messages. */
  board(size) {
    const project = path.join(this.scratch, `board-${++this.#boards}`);
    execFileSync(process.execPath, [path.join(import.meta.dirname, "generate.mjs"), project, size, this.seed], {
      env: this.env,
    });
    // Otherwise the first syncs would pay for the generator's writes.
    if (process.platform !== "win32") execFileSync("sync");
    return project;
  }

  /** Runs a program to its end, and fails the benchmark if it fails. */
  run(command, args, { cwd, input, env } = {}) {
    const started = performance.now();
    const result = spawnSync(command, args, {
      cwd,
      input,
      env: { ...this.env, ...env },
      maxBuffer: 2 ** 30,
      timeout: LONGEST_CALL_MS,
    });
    const ms = performance.now() - started;
    if (result.status !== 0)
      throw new Error(`${command} ${args.join(" ")}: ${result.error ?? result.stderr + result.stdout}`);
    return { ms, stdout: result.stdout };
  }

  /** Runs `board` and returns its envelope. */
  json(cwd, args) {
    return JSON.parse(this.run(process.execPath, [BIN, "--json", ...args], { cwd }).stdout);
  }

  /** Another agent's write, so that what is timed next finds the board changed: mail to the largest inbox. */
  otherWrite(cwd) {
    const { number } = this.json(cwd, ["send", "reviewer", "Meanwhile", "--from", "tester"]).message;
    // Read at once, or the open work would grow with each round.
    fs.writeFileSync(path.join(cwd, ".warlock/board/cursors/reviewer"), `${number}\n`);
  }

  /** Starts `board`. `exited` resolves to the time of its exit. */
  start(cwd, args, stdio = "ignore") {
    const child = spawn(process.execPath, [BIN, ...args], { cwd, env: this.env, stdio });
    this.#children.push(child);
    const exited = new Promise((resolve) => child.on("exit", (code) => resolve({ code, at: performance.now() })));
    return { child, exited };
  }

  /**
   * Calls `measure(round)` in turns with an empty Node script, and reports the medians.
   * `measure` returns `{ms, bytes?}`. `row` is `{name, size, target?, peakMb?}`, with `target` as a ratio.
   * A slow row ends early, once it has had its time. One without a target gets half the rounds and half the time.
   */
  async inTurns(row, measure) {
    const share = row.target ? 1 : 0.5;
    const rounds = Math.min(this.rounds, Math.max(FEWEST_ROUNDS, this.rounds * share));
    const [bare, results] = [[], []];
    // The first round only warms the caches.
    await measure(0);
    const deadline = performance.now() + this.rowMs * share;
    for (let round = 1; round <= rounds && (round <= FEWEST_ROUNDS || performance.now() < deadline); round++) {
      this.#shrink();
      bare.push(this.run(process.execPath, [this.emptyScript]).ms);
      const { ms, bytes } = await measure(round);
      results.push({ ms, bytes });
    }
    const ms = median(results.map((result) => result.ms));
    const bareMs = median(bare);
    const ratio = ms / bareMs;
    const missed = row.target !== undefined && ratio > row.target;
    return this.report({
      ...row,
      ms,
      bareMs,
      ratio,
      bytes: results.at(-1).bytes,
      target: row.target && `${row.target}×`,
      missed,
    });
  }

  /** Times a whole `board` process. `args` is a list, or a function that prepares one call and returns its list. */
  async command(row, { cwd, args, input }) {
    let calls = 0;
    const next = () => [BIN, ...(typeof args === "function" ? args(calls++) : args)];
    const peakMb = this.peakMb(next(), { cwd, input });
    return this.inTurns({ ...row, peakMb }, () => {
      const { ms, stdout } = this.run(process.execPath, next(), { cwd, input });
      return { ms, bytes: stdout.length };
    });
  }

  peakMb(nodeArgs, options = {}) {
    const file = path.join(this.scratch, "status");
    fs.writeFileSync(file, "");
    const preload = ["--require", path.join(import.meta.dirname, "peak-memory.cjs")];
    this.run(process.execPath, [...preload, ...nodeArgs], { ...options, env: { BENCH_STATUS_FILE: file } });
    return megabytes(fs.readFileSync(file, "utf8"), "VmHWM");
  }

  /** Reports the memory and processor time that a waiting process uses. Linux only. */
  async idleCost({ name, size, mostMb }, pid, idleMs) {
    await sleep(1000);
    const before = cpuMs(pid);
    await sleep(idleMs);
    const percent = ((cpuMs(pid) - before) / idleMs) * 100;

    const peakMb = megabytes(fs.readFileSync(`/proc/${pid}/status`, "utf8"), "VmHWM");
    const extraMb = peakMb - this.peakMb([this.emptyScript]);
    const figure = `${extraMb.toFixed(1)} MB over bare Node, ${percent.toFixed(2)}% of a core`;
    this.report({
      name,
      size,
      peakMb,
      figure,
      target: `${mostMb} MB, 0.5%`,
      missed: extraMb > mostMb || percent > 0.5,
    });
  }

  /** Prints one row. `figure` is for what is no time, such as a rate; `target` is text here. */
  report(row) {
    const { name, size, ms, bareMs, ratio, peakMb, bytes, figure, target, missed } = row;
    const cell = (value, width, unit = "") => (value === undefined ? "" : value + unit).padStart(width);
    const cells = [
      cell(size, 7),
      cell(ms?.toFixed(1), 11, " ms"),
      cell(bareMs?.toFixed(1), 9, " ms"),
      cell(ratio?.toFixed(2), 8, "×"),
      cell(peakMb?.toFixed(0), 8, " MB"),
      cell(bytes, 12, " B"),
    ];
    const verdict = target ? `${missed ? "MISSED" : "met"} ${target}` : "";
    console.log(`${name.padEnd(36)}${cells.join("")}  ${[figure, verdict].filter(Boolean).join(", ")}`.trimEnd());
    this.#onRow(row);
    return row;
  }

  /** A start takes longer the larger the process that makes it, which would flatter the ratios after a large output. */
  #shrink() {
    if (process.memoryUsage().arrayBuffers < 2 ** 20) return;
    // The second collection waits until the first has freed its buffers.
    gc();
    gc();
  }

  close() {
    for (const child of this.#children) child.kill();
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

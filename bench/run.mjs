// npm run bench -- [suite...] [--seed 7] [--sizes 10,1000,10000] [--rounds 15] [--row-seconds 4]
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { median } from "./support/bench.mjs";
import { tablesOf } from "./support/tables.mjs";

/** A suite that hangs is stopped, so that the others still run. */
const LONGEST_SUITE_MS = 10 * 60_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: String(Date.now() % 100_000) },
    sizes: { type: "string", default: "10,1000,10000" },
    rounds: { type: "string", default: "15" },
    "row-seconds": { type: "string", default: "4" },
  },
});
const usual = ["commands", "hand-off", "library", "runs", "work", "hosts", "web", "growth", "binary"];
// Only when named: "large" writes 1.5 GB, and "backlog" installs a package from the registry.
const available = [...usual, "large", "backlog"];
const unknown = positionals.find((suite) => !available.includes(suite));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${available.join(", ")}`);

const settings = {
  seed: values.seed,
  sizes: values.sizes.split(",").map(Number),
  rounds: Number(values.rounds),
  rowMs: values["row-seconds"] * 1000,
};
const machine = `Node ${process.version}, ${os.type()}, ${os.cpus().length} × ${os.cpus()[0]?.model}, seed ${values.seed}`;
console.log(machine);
console.log("Columns: items and messages, time, bare Node's time, their ratio, peak memory, output, target");

// The code caches that an installation makes, instead of those that earlier commands happened to leave.
execFileSync(process.execPath, [path.join(import.meta.dirname, "../dist/warm-cache.js")]);
const results = [];
for (const suite of positionals.length > 0 ? positionals : usual) results.push(await runSuite(suite));

const rows = results.flatMap((result) => result.rows);
const judged = rows.filter((row) => row.target);
const bareMs = median(rows.flatMap((row) => row.bareMs ?? []));
console.log(`\n\n${machine}. Bare Node took ${bareMs?.toFixed(0)} ms.`);
console.log(
  `${judged.filter((row) => !row.missed).length} of ${judged.length} targets are met. **Bold** misses its target.`,
);
for (const { suite, rows, hasFailed } of results) {
  console.log(`\n### ${suite}${hasFailed ? " (failed before its end)" : ""}\n\n${tablesOf(rows)}`);
}
process.exitCode = results.some(({ hasFailed }) => hasFailed) ? 1 : 0;

async function runSuite(suite) {
  console.log(`\n${suite}`);
  const started = Date.now();
  const script = path.join(import.meta.dirname, "support/suite.mjs");
  const child = fork(script, [suite, JSON.stringify(settings)], {
    execArgv: ["--expose-gc"],
    timeout: LONGEST_SUITE_MS,
  });
  const rows = [];
  child.on("message", (row) => rows.push(row));

  const hasFailed = (await once(child, "close"))[0] !== 0;
  console.log(`${suite} ${hasFailed ? "FAILED after" : "took"} ${Math.round((Date.now() - started) / 1000)} s`);
  return { suite, rows, hasFailed };
}

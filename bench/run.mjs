// npm run bench -- [suite...] [--seed 7] [--sizes 10,1000,10000] [--rounds 15]
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: String(Date.now() % 100_000) },
    sizes: { type: "string", default: "10,1000,10000" },
    rounds: { type: "string", default: "15" },
  },
});
const usual = ["commands", "hand-off", "library", "runs", "work", "hosts", "web", "growth", "binary"];
// Only when named: "large" writes 1.5 GB, and "backlog" installs a package from the registry.
const available = [...usual, "large", "backlog"];
const unknown = positionals.find((suite) => !available.includes(suite));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${available.join(", ")}`);

const settings = { seed: values.seed, sizes: values.sizes.split(",").map(Number), rounds: Number(values.rounds) };
console.log(
  `Node ${process.version}, ${os.cpus().length} × ${os.cpus()[0]?.model}, seed ${settings.seed}, medians of ${settings.rounds}`,
);
console.log("Columns: items and messages, time, bare Node's time, their ratio, peak memory, output, target");
// The code caches that an installation makes, instead of those that earlier commands happened to leave.
execFileSync(process.execPath, [path.join(import.meta.dirname, "../dist/warm-cache.js")]);
const judged = [];
for (const suite of positionals.length > 0 ? positionals : usual) {
  console.log(`\n${suite}`);
  const script = path.join(import.meta.dirname, "support/suite.mjs");
  const child = fork(script, [suite, JSON.stringify(settings)], { execArgv: ["--expose-gc"] });
  child.on("message", (rows) => judged.push(...rows.filter((row) => row.target)));
  if ((await once(child, "close"))[0] !== 0) process.exit(1);
}
console.log(`\n${judged.filter((row) => !row.missed).length} of ${judged.length} targets met`);

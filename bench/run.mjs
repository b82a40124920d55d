// npm run bench -- [suite...] [--seed 7] [--sizes 10,1000,10000] [--rounds 15]
import os from "node:os";
import { parseArgs } from "node:util";
import { Bench } from "./support/bench.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: String(Date.now() % 100_000) },
    sizes: { type: "string", default: "10,1000,10000" },
    rounds: { type: "string", default: "15" },
  },
});
// The core comes first, and the one suite that needs the registry last.
const available = ["commands", "hand-off", "library", "runs", "hosts", "web", "growth", "backlog"];
const unknown = positionals.find((suite) => !available.includes(suite));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${available.join(", ")}`);

const bench = new Bench({
  seed: values.seed,
  sizes: values.sizes.split(",").map(Number),
  rounds: Number(values.rounds),
});
console.log(
  `Node ${process.version}, ${os.cpus().length} × ${os.cpus()[0]?.model}, seed ${bench.seed}, medians of ${bench.rounds}`,
);
console.log("Columns: items and messages, time, ratio to bare Node, peak memory, output, target\n");
try {
  const measure = () => bench.run(process.execPath, [bench.emptyScript]);
  await bench.inTurns({ name: "bare Node", peakMb: bench.peakMb([bench.emptyScript]) }, measure);
  for (const suite of positionals.length > 0 ? positionals : available) {
    console.log(`\n${suite}`);
    await (await import(`./suites/${suite}.mjs`)).default(bench);
  }
  const judged = bench.rows.filter((row) => row.target);
  console.log(`\n${judged.filter((row) => !row.missed).length} of ${judged.length} targets met`);
} finally {
  bench.close();
}

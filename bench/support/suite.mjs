// Runs one suite, in a process of its own so that what another has loaded does not slow the starts that it times.
import { Bench } from "./bench.mjs";

const [suite, settings] = process.argv.slice(2);
const bench = new Bench(JSON.parse(settings));
try {
  await (await import(`../suites/${suite}.mjs`)).default(bench);
  process.send(bench.rows);
} finally {
  bench.close();
}

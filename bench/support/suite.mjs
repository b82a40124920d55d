// Runs one suite, in a process of its own so that what another has loaded does not slow the starts that it times.
import { Bench } from "./bench.mjs";

const [suite, settings] = process.argv.slice(2);
// Each row is passed on at once, so that a later failure loses none.
const bench = new Bench(JSON.parse(settings), (row) => process.send(row));
process.on("exit", () => bench.close());
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

await (await import(`../suites/${suite}.mjs`)).default(bench);

import fs from "node:fs";
import path from "node:path";

/** Ten times the input may cost ten times as much, with some room for noise. Anything quadratic costs a hundred. */
const MOST_GROWTH = 15;

/** Whether time and memory keep in step with the input: bodies of 1 and 10 MB, and boards of 1,000 and 10,000. */
export default async function growth(bench) {
  const bareMb = bench.peakMb([bench.emptyScript]);
  const compare = async (name, sizes, prepare) => {
    const rows = [];
    for (const size of sizes) rows.push(await bench.command({ name, size }, prepare(size)));
    const [small, large] = rows;
    const time = (large.ratio - 1) / (small.ratio - 1);
    const memory = (large.peakMb - bareMb) / (small.peakMb - bareMb);
    bench.report({
      name: `${name}: growth above bare Node`,
      figure: `time ${time.toFixed(1)}×, memory ${memory.toFixed(1)}×`,
      target: `${MOST_GROWTH}×`,
      missed: time > MOST_GROWTH || memory > MOST_GROWTH,
    });
  };

  const withBody = (argsOf) => (size) => {
    const cwd = bench.board(10);
    const line = "A finding, with its file and line: café.ts:12\n";
    fs.writeFileSync(
      path.join(cwd, "body.md"),
      line.repeat((Number.parseInt(size, 10) * 1e6) / Buffer.byteLength(line)),
    );
    return { cwd, args: argsOf(cwd) };
  };
  const send = ["send", "human", "Findings", "--from", "reviewer", "--body", "@body.md"];
  const add = ["add", "Findings", "--body", "@body.md"];
  const bodyCommands = {
    "send --body": () => [...send, "--json"],
    "add --body": () => [...add, "--json"],
    "watch --json": (cwd) => bench.json(cwd, send) && ["watch", "human", "--since", "0", "--json"],
    "watch, for people": (cwd) => bench.json(cwd, send) && ["watch", "human", "--since", "0"],
    "status <id> --json": (cwd) => ["status", String(bench.json(cwd, add).item.id), "--json"],
  };
  for (const [name, argsOf] of Object.entries(bodyCommands)) await compare(name, ["1 MB", "10 MB"], withBody(argsOf));

  const boards = { 1000: bench.board(1000), 10000: bench.board(10_000) };
  // Makes the index, whose cost the commands suite shows.
  for (const cwd of Object.values(boards)) bench.json(cwd, ["inbox"]);
  for (const command of ["status --json", "status", "inbox implementer", "log", "doctor"]) {
    await compare(command, [1000, 10_000], (size) => ({ cwd: boards[size], args: command.split(" ") }));
  }
}

import path from "node:path";

const FLOOR = path.join(import.meta.dirname, "../support/floor.cjs");
const SHOW = { 10: 1.25, 10000: 1.7 };
const WRITE = { 10: 1.45, 10000: 2 };

/** Each command as a whole process. Reading comes first, so that it sees the board as generated. */
export default async function commands(bench) {
  bench.report({ name: "bare Node", peakMb: bench.peakMb([bench.emptyScript]) });
  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    const time = (name, args, targets = {}) => bench.command({ name, size, target: targets[size] }, { cwd, args });
    const middle = String(size / 2 - 1);
    const added = () => String(bench.json(cwd, ["add", "Next"]).item.id);
    const body = "A finding, with its file and line. ".repeat(88);

    await time("status <id>", ["status", middle, "--json"], SHOW);
    await time("status --json", ["status", "--json"], { 1000: 2.2, 10000: 8 });
    await bench.inTurns({ name: "  only read, parse and print", size }, () =>
      bench.run(process.execPath, [FLOOR], { cwd }),
    );
    await time("status --brief --json", ["status", "--brief", "--json"]);
    await time("status, for people", ["status"]);
    await time("inbox", ["inbox", "implementer", "--json"], { 10: 1.4, 1000: 2.5 });
    await bench.inTurns({ name: "  only read and parse", size }, () =>
      bench.run(process.execPath, [FLOOR, "inbox"], { cwd }),
    );
    await time("log <id>", ["log", middle, "--json"]);
    await time("log --grep", ["log", "--grep", "no such words", "--json"]);
    await time("init, again", ["init", "--json"]);
    await time("doctor", ["doctor", "--json"]);

    await time("add", ["add", "Add the orders module", "--assignee", "implementer", "--json"], WRITE);
    const moved = added();
    await time("status <id> <state>", (call) => ["status", moved, call % 2 ? "todo" : "blocked", "--json"], WRITE);
    await time(
      "send",
      ["send", "reviewer", "Ready", "--from", "implementer", "--item", middle, "--body", body, "--json"],
      WRITE,
    );
    const underReview = () => {
      const id = added();
      for (const state of ["in-progress", "ready-for-review"]) bench.json(cwd, ["status", id, state]);
      return id;
    };
    const verdict = ["--verdict", "approved", "--from", "reviewer", "--body", body, "--json"];
    await time("send --verdict", () => ["send", "implementer", "Review", "--item", underReview(), ...verdict], WRITE);
    await time("comment", ["comment", middle, "Chose a cursor over an offset", "--json"]);
    await time("edit", (call) => ["edit", middle, "--title", `Title ${call}`, "--json"]);
    await time("take <id>", () => ["take", added(), "--by", "worker", "--json"], { 10: 1.5 });
    const fresh = bench.board(size);
    const takeNext = () => bench.json(fresh, ["add", "Next"]) && ["take", "--by", "worker", "--json"];
    await bench.command({ name: "take", size, target: { 10: 1.5 }[size] }, { cwd: fresh, args: takeNext });
  }
}

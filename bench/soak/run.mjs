// npm run soak -- [--writers 16] [--changes 50000] [--signals 1000] [--minutes 60] [--keep]
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { examineBoard, initBoard } from "../../dist/index.js";
import { audit } from "./audit.mjs";
import { Crew } from "./crew.mjs";
import { INBOXES, Ledger } from "./ledger.mjs";

const number = (value) => ({ type: "string", default: String(value) });
const { values } = parseArgs({
  options: {
    writers: number(16),
    changes: number(50_000),
    signals: number(1_000),
    minutes: number(60),
    keep: { type: "boolean" },
  },
});
const [writers, changes, signals, minutes] = ["writers", "changes", "signals", "minutes"].map((flag) => {
  if (/^\d+$/.test(values[flag])) return Number(values[flag]);
  throw new Error(`--${flag} takes a whole number, not "${values[flag]}".`);
});

const project = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "board-soak-")));
const ledger = new Ledger(project);
const started = Date.now();
const deadline = started + minutes * 60_000;
initBoard(project);
console.log(`Node ${process.version}, ${os.cpus().length} × ${os.cpus()[0]?.model}, in ${project}`);

const crew = new Crew(project);
const writerNames = Array.from({ length: writers }, (_, index) => `writer-${index + 1}`);
for (const name of writerNames) crew.hire("writer", name);
for (const name of INBOXES) crew.hire("watcher", name);

// The signals keep pace with the changes, so that they are spread over the whole run.
const sent = { SIGKILL: 0, SIGSTOP: 0 };
const signalled = () => sent.SIGKILL + sent.SIGSTOP;
while ((ledger.acknowledged < changes || signalled() < signals) && Date.now() < deadline && !crew.crashes.length) {
  await delay(5 + Math.random() * 10);
  ledger.catchUp();
  const signal = signalled() < signals * Math.min(1, ledger.acknowledged / changes) && crew.signalSomeone();
  if (signal) sent[signal]++;
}
const isComplete = ledger.acknowledged >= changes && signalled() >= signals;
const seconds = (Date.now() - started) / 1000;
await crew.finish();
ledger.catchUp();

const faults = {
  ...audit(project, ledger),
  "starved writers": writerNames.filter((name) => ledger.isStarved(name)).length,
  "unexpected errors": ledger.errors.length + crew.crashes.length,
  "problems after doctor --fix": examineBoard({ fix: true }, project).problems.length,
};
const shares = writerNames.map((name) => ledger.changesBy.get(name) ?? 0);
const waits = ledger.waitsMs.toSorted((a, b) => a - b);
const figures = {
  "acknowledged changes": ledger.acknowledged,
  seconds: seconds.toFixed(0),
  ...sent,
  "changes cut off by a kill": ledger.changes.size - ledger.acknowledged,
  "messages delivered": ledger.delivered.size,
  "fewest and most by one writer": `${Math.min(...shares)}, ${Math.max(...shares)}`,
  "median and longest change, ms": `${waits[waits.length >> 1]}, ${waits.at(-1)}`,
};
for (const [name, value] of Object.entries({ ...figures, ...faults })) console.log(name.padEnd(32), value);
for (const error of [...ledger.errors, ...crew.crashes].slice(0, 10)) console.log(error);
if (!isComplete) console.log("Stopped before the end.");

const hasPassed = isComplete && Object.values(faults).every((count) => count === 0);
console.log(hasPassed ? "Passed." : `Failed. The board and the ledger are in ${project}`);
if (hasPassed && !values.keep) fs.rmSync(project, { recursive: true });
process.exitCode = hasPassed ? 0 : 1;

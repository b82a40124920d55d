// Plays the two-agent protocol in a temporary folder, with one real process for each agent.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const BIN = path.resolve(import.meta.dirname, "../../bin/board.js");
const project = fs.mkdtempSync(path.join(os.tmpdir(), "board-demo-"));
// The root is named, so that the demo can never reach a board of yours.
const options = {
  cwd: project,
  stdio: "inherit",
  env: { ...process.env, WARLOCK_BOARD_ROOT: project, WARLOCK_AGENT: "human" },
};
const board = (...args) => execFileSync(process.execPath, [BIN, ...args], options);

board("init");
board("add", "Add the orders module", "--assignee", "implementer", "--reviewer", "reviewer");
console.log();

const agents = ["reviewer", "implementer"].map((name) =>
  spawn(process.execPath, [path.join(import.meta.dirname, "agent.mjs"), name], options),
);
const exits = await Promise.all(agents.map((agent) => once(agent, "exit")));
if (exits.some(([code]) => code !== 0)) process.exit(1);

console.log("\n$ board log 1");
board("log", "1");
console.log(`\nThe files are in ${path.join(project, ".warlock", "board")}`);

// Plays a review loop and then a short night in a temporary repository, with real processes and scripted agents.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ask, BIN, git, show, typed } from "./commands.mjs";

const project = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "board-demo-")));
process.chdir(project);
// With these, the demo can reach no board, repository or git setting of yours.
for (const name of Object.keys(process.env)) if (/^(GIT|WARLOCK)_/.test(name)) delete process.env[name];
Object.assign(process.env, { WARLOCK_BOARD_ROOT: project, WARLOCK_AGENT: "human", GIT_CONFIG_GLOBAL: os.devNull });

git("init", "-b", "main");
git("config", "user.name", "demo");
git("config", "user.email", "demo@example.invalid");
console.log(`The demo's files are in ${project}`);
await reviewLoop();
await night();

console.log("\n== The morning ==");
show("board", "status");
show("git", "log", "--oneline", "--first-parent");

async function reviewLoop() {
  console.log("\n== Two agents hand one item back and forth ==");
  show("board", "init");
  commitAll("Start");
  show("board", "add", "Add the orders module", "--assignee", "implementer", "--reviewer", "reviewer");
  console.log();

  const script = path.join(import.meta.dirname, "review-agent.mjs");
  const exits = await Promise.all(["reviewer", "implementer"].map((agent) => once(start(agent, [script]), "exit")));
  if (exits.some(([code]) => code !== 0)) process.exit(1);
  show("board", "log", "1");
}

async function night() {
  console.log("\n== A night: a backlog, two loops, and nobody there ==");
  const config = { defaultFlow: "change", checks: { default: [{ name: "test", run: "node --test" }] } };
  fs.writeFileSync("board.config.json", `${JSON.stringify(config, null, 2)}\n`);
  commitAll("Give every item a run");
  show("board", "add", "Add net prices");
  show("board", "add", "Add up the cart's net prices", "--after", "2");
  show("board", "add", "Make it faster");
  show("board", "add", "Add discounts");
  console.log();

  const exec = `"${process.execPath}" "${path.join(import.meta.dirname, "night-agent.mjs")}"`;
  const loops = [
    ["agent-a", "agent-b"],
    ["agent-b", "agent-a"],
  ].map(([agent, reviewer]) => {
    const args = ["work", agent, "--reviewer", reviewer, "--gates", "--exec"];
    console.log(`$ ${typed("board", ...args, "node night-agent.mjs")} &`);
    return start(agent, [BIN, ...args, exec]);
  });

  try {
    while (!isMorning()) {
      if (loops.some(({ exitCode }) => exitCode !== null)) throw new Error("A loop has ended.");
      await sleep(500);
    }
  } finally {
    for (const loop of loops) loop.kill();
  }
}

/** Each item of the night has landed and been tidied away, or waits for the person. */
function isMorning() {
  const isOver = ({ id, state }) => state === "blocked" || (state === "approved" && !fs.existsSync(`.worktrees/${id}`));
  return ask("status").items.every(isOver);
}

function start(agent, args) {
  return spawn(process.execPath, args, { stdio: "inherit", env: { ...process.env, WARLOCK_AGENT: agent } });
}

function commitAll(message) {
  git("add", ".");
  git("commit", "--allow-empty", "-m", message);
}

// What the scenes share. It runs on Windows, in the scene's project folder.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const BIN = path.resolve(__dirname, "../../bin/board.js");
const PATIENCE_MS = 60_000;

/** Starts `board`. `done` gives its exit code and output. With `input: null`, its stdin stays open. */
function start(args, { as, input = "", env, cwd } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], {
    cwd,
    env: { ...process.env, ...(as && { WARLOCK_AGENT: as }), ...env },
  });
  if (input !== null) child.stdin.on("error", () => {}).end(input);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  return { child, output, done: once(child, "close").then(([exit]) => ({ exit, ...output })) };
}

/** The envelope of a command, which must exit with `exit`. */
async function json(args, { exit = 0, ...options } = {}) {
  const result = await start(["--json", ...args], options).done;
  assert.equal(result.exit, exit, `board ${args.join(" ")}: ${result.stdout}${result.stderr}`);
  return JSON.parse(result.stdout);
}

/** Resolves to what `look` gives, once that is something. */
async function until(look) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`This never came true: ${look}`);
}

function read(file) {
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
}

/** Writes a `.cmd` as npm does for a command, and gives the variables that put it on the PATH. */
function installCommand(name, script) {
  fs.mkdirSync("commands", { recursive: true });
  fs.writeFileSync(`commands/${name}.cjs`, script);
  fs.writeFileSync(`commands/${name}.cmd`, `@"${process.execPath}" "%~dp0${name}.cjs" %*\r\n`);
  return { PATH: `${path.resolve("commands")};${process.env.PATH}` };
}

module.exports = { BIN, installCommand, json, read, start, until };

import fs from "node:fs";
import path from "node:path";
import { BIN, median } from "../support/bench.mjs";

const FLOOR = path.join(import.meta.dirname, "../support/floor.cjs");
// Targets by the size of the board, as ratios to bare Node.
const SHOW = { 10: 1.35, 10000: 1.8 };
const VIEW = { 10: 1.5, 1000: 2, 10000: 4.5 };
const WRITE = { 10: 1.6, 1000: 1.6, 10000: 2 };
const SUBMIT = { 10: 2, 1000: 2 };
const MOST_ABOVE_FLOOR = 1.1;
const BODY = "A finding, with its file and line. ".repeat(88);

/** Each command as a whole process. Reading comes first, so that it sees the board nearly as generated. */
export default async function commands(bench) {
  bench.report({ name: "bare Node", peakMb: bench.peakMb([bench.emptyScript]) });
  for (const size of bench.sizes) {
    const board = boardOf(bench, size);
    await timeViews(board);
    await timeWholeBoard(board);
    await timeWrites(board);
    await timeHandingOn(board);
  }
}

export function boardOf(bench, size) {
  const cwd = bench.board(size);
  const json = (...args) => bench.json(cwd, args);
  const time = (name, args, targets = {}) => bench.command({ name, size, target: targets[size] }, { cwd, args });

  /** Makes an item, moves it through `states`, and gives its id. */
  const itemIn = (...states) => {
    const id = String(json("add", "Next", "--assignee", "implementer", "--reviewer", "reviewer").item.id);
    for (const state of states) json("status", id, state);
    return id;
  };
  return { bench, cwd, size, json, time, itemIn, middle: String(size / 2 - 1) };
}

/** Each call comes right after another process's write, as it does among working agents. */
export async function timeViews({ bench, cwd, size, json, time, itemIn, middle }) {
  const afterWrite =
    (...args) =>
    () => {
      bench.otherWrite(cwd);
      return args;
    };
  const inbox = ["inbox", "implementer", "--json"];
  bench.report({
    name: "inbox, building the index",
    size,
    ms: bench.run(process.execPath, [BIN, ...inbox], { cwd }).ms,
  });

  await time("status <id>", ["status", middle, "--json"], SHOW);
  await time("inbox", afterWrite(...inbox), VIEW);
  await time("inbox, with nothing new", inbox);
  await time("status, for people", afterWrite("status"), VIEW);
  await time("log <id>", afterWrite("log", middle, "--json"), VIEW);

  // The same item each time, or the open work would grow with each round.
  const id = itemIn();
  json("edit", id, "--assignee", "worker");
  const take = (call) => {
    if (call > 0) json("status", id, "todo");
    return ["take", "--by", "worker", "--json"];
  };
  await time("take", take, VIEW);
}

async function timeWholeBoard({ bench, cwd, size, time }) {
  const floors = [];
  const inTurnsWithFloor = () => {
    floors.push(bench.run(process.execPath, [FLOOR], { cwd }).ms);
    return ["status", "--json"];
  };
  const { ms } = await time("status --json", inTurnsWithFloor);
  const factor = ms / median(floors);
  bench.report({
    name: "  only read, parse and print",
    size,
    ms: median(floors),
    figure: `board takes ${factor.toFixed(2)}× that`,
    ...(size > 1000 && { target: `${MOST_ABOVE_FLOOR}×`, missed: factor > MOST_ABOVE_FLOOR }),
  });

  await time("status --brief --json", ["status", "--brief", "--json"]);
  await time("log --grep", ["log", "--grep", "no such words", "--json"]);
  await time("log --since", ["log", "--since", "12h", "--json"]);
  await time("doctor", ["doctor", "--json"]);
  await time("init, again", ["init", "--json"]);
}

export async function timeWrites({ time, itemIn, middle }) {
  await time("add", ["add", "Add the orders module", "--assignee", "tester", "--json"], WRITE);
  const moved = itemIn();
  await time("status <id> <state>", (call) => ["status", moved, call % 2 ? "todo" : "blocked", "--json"], WRITE);

  const about = (id) => ["--item", id, "--body", BODY, "--json"];
  await time("send", ["send", "reviewer", "Ready", "--from", "implementer", ...about(middle)], WRITE);
  const verdict = ["send", "implementer", "Review", "--verdict", "approved", "--from", "reviewer"];
  await time("send --verdict", () => [...verdict, ...about(itemIn("in-progress", "ready-for-review"))], WRITE);
}

async function timeHandingOn({ bench, cwd, time, itemIn, middle }) {
  await time("comment", ["comment", middle, "Chose a cursor over an offset", "--json"]);
  await time("edit", (call) => ["edit", middle, "--title", `Title ${call}`, "--json"]);
  await time("take <id>", () => ["take", itemIn(), "--by", "implementer", "--json"], { 10: 1.5 });
  await time("close", () => ["close", itemIn(), "Not needed", "--json"]);

  const submit = () => ["submit", itemIn("in-progress"), "Done", "--by", "implementer", "--json"];
  await time("submit, outside git", submit, SUBMIT);

  const git = (...args) => bench.run("git", ["-c", "user.name=B", "-c", "user.email=b@example.com", ...args], { cwd });
  const commit = (file) => {
    fs.writeFileSync(path.join(cwd, file), "");
    git("add", "--all");
    git("commit", "--message", file);
  };
  git("init", "--initial-branch", "main");
  commit("cart.js");
  git("checkout", "-b", "orders");
  commit("orders.js");
  await time("submit, in a repository", submit);
}

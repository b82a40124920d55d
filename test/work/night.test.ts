import { execFileSync, spawn } from "node:child_process";
import path from "node:path";
import { createInterface } from "node:readline";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { addBoardItem, listBoardItems, readBoardItem, readBoardRun } from "../../src";
import { pathWithBoard } from "../support/guide";
import { BIN, emptyProject, repositoryWithBoard } from "../support/project";
import { FAST_CLOCK, mailTo } from "./support";

// Two loops review each other's work on a backlog that nobody has shared out. night-agent.sh plays both agents.

const AGENT = path.join(import.meta.dirname, "night-agent.sh");
const CHECK = 'for file in lib/*; do . "./$file"; done; for file in test/*; do . "./$file" || exit 1; done';
const BACKLOG = [
  { title: "Stock apples" },
  { title: "Stock pears, on the same line" },
  { title: "Rename price to cost" },
  { title: "Add a label, which calls price" },
  { title: "Something that the agent never does" },
  { title: "Add net" },
  { title: "Add tax, which is rejected once", after: [6] },
  { title: "Add gross", after: [7] },
];
const [STUCK, LANDING] = [5, [1, 2, 3, 4, 6, 7, 8]];
/** More nights: NIGHT_SEEDS=2,3,4 npx vitest run night */
const SEEDS = (process.env.NIGHT_SEEDS ?? "1").split(",").map(Number);
const NIGHT_MS = 300_000;

function evening() {
  const project = repositoryWithBoard();
  project.write("lib/base.sh", "price() { echo 10; }\n");
  project.write("test/base.sh", '[ "$(price)" = 10 ]\n');
  project.write("stock.txt", "bread\n");
  const checks = { default: [{ name: "test", run: CHECK }] };
  project.write("board.config.json", JSON.stringify({ defaultFlow: "change", checks }));
  const start = project.commitAll("Open the shop");
  for (const item of BACKLOG) addBoardItem(item, project.path);

  const env = { ...process.env, PATH: pathWithBoard(), NIGHT: emptyProject("night").path };
  return { project, start, env, lines: [] as string[], kills: 0, isOver: false };
}

/** Starts a loop. After `lives[0].lines` lines of output it is killed, and started again with the other lives. */
function startLoop(night, agent, flags, variables = {}, lives = []) {
  const reviewer = agent === "ann" ? "bob" : "ann";
  const args = [BIN, "work", agent, "--reviewer", reviewer, "--exec", `sh '${AGENT}'`, ...flags];
  const env = { ...night.env, ...variables };
  const child = spawn(process.execPath, args, { cwd: night.project.path, env, detached: true });
  const [life, ...later] = lives;

  let seen = 0;
  let isKilled = false;
  const kill = () => {
    if (night.isOver) return;
    isKilled = true;
    night.kills++;
    night.lines.push(`${agent} gets ${life.signal}`);
    // Ctrl-C reaches the loop's own git too.
    process.kill(life.signal === "SIGINT" ? -child.pid : child.pid, life.signal);
  };
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      night.lines.push(line);
      if (++seen === life?.lines) setTimeout(kill, life.ms);
    });
  }
  child.on("exit", (code) => {
    if (isKilled && !night.isOver) startLoop(night, agent, flags, variables, later);
    else night.lines.push(`${agent} ENDED with ${code}`);
  });
}

async function untilMorning(night) {
  const { project } = night;
  const isSettled = () => {
    const items = listBoardItems(project.path);
    const isStuck = items.some(({ id, state }) => id !== STUCK && state === "blocked");
    const isDone = items.every(({ id, state, run }) =>
      id === STUCK ? state === "blocked" : state === "approved" && !run,
    );
    const isTidy = () => project.git("for-each-ref", "refs/heads/board/").split("\n").length === 1;
    return isStuck || night.lines.some((line) => line.includes("ENDED")) || (isDone && isTidy());
  };
  await vi.waitUntil(isSettled, { timeout: NIGHT_MS - 20_000, interval: 200 }).catch(() => {});
  night.isOver = true;
  // Shown only if the test fails.
  console.log(night.lines.join("\n"), project.run(["status"]).stdout, project.run(["inbox", "human"]).stdout);
}

function checkMorning({ project, start, lines }) {
  expect(lines.filter((line) => line.includes("ENDED"))).toEqual([]);
  expect(LANDING.map((id) => readBoardRun(id, project.path).status)).toEqual(LANDING.map(() => "shipped"));
  expect(project.json(["inbox", "human"])).toMatchObject({
    awaiting: [],
    items: [{ id: STUCK, state: "blocked", reason: expect.stringContaining("the work did not move") }],
  });

  // Each item landed once, and the base passed at every commit.
  const landings = project.git("rev-list", "--first-parent", `${start}..main`).split("\n");
  expect(landings).toHaveLength(LANDING.length);
  for (const commit of landings) {
    const check = `git -C '${project.path}' archive ${commit} | tar x && ${CHECK}`;
    execFileSync("sh", ["-c", check], { cwd: emptyProject().path });
  }
  expect(project.read("stock.txt").trim().split(" ").sort()).toEqual(["apples", "bread", "pears"]);
  expect(["label", "tax", "gross"].map((name) => project.read(`lib/${name}.sh`)).join("")).toMatch(
    /cost.*rounded.*net/s,
  );

  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("worktree", "list").match(/\.worktrees\/\S+/g)).toEqual([`.worktrees/${STUCK}`]);
  expect(LANDING.filter((id) => project.exists(`.worktrees/${id}`))).toEqual([]);
  expect(project.json(["doctor"]).problems).toEqual([]);

  // Each was taken once and judged by the other agent. Only one of each pair, and the rejected item, came back.
  const items = LANDING.map((id) => readBoardItem(id, project.path));
  const count = ({ history }, from, to) => history.filter((entry) => entry.from === from && entry.to === to).length;
  expect(items.map((item) => count(item, "todo", "in-progress"))).toEqual(items.map(() => 1));
  expect(items.map(({ assignee, reviewer }) => [assignee, reviewer].sort())).toEqual(items.map(() => ["ann", "bob"]));
  const [apples, pears, rename, label, ...chain] = items.map((item) => count(item, "in-progress", "ready-for-review"));
  expect([apples + pears, rename + label, ...chain]).toEqual([3, 3, 1, 2, 1]);
}

test("seven of eight items land with nobody there, and the eighth waits with its reason", {
  timeout: NIGHT_MS,
}, async () => {
  const night = evening();
  startLoop(night, "ann", ["--gates"]);
  startLoop(night, "bob", []);
  await untilMorning(night);

  checkMorning(night);
  expect(mailTo("human", night.project)).toMatchObject([{ item: STUCK }]);
  expect(night.lines.filter((line) => /warning|failed|exited with [^0]|unread/.test(line))).toEqual([]);
});

test.each(SEEDS)(
  "the same holds when both loops are killed again and again, and a command fails for a while (seed %i)",
  { timeout: NIGHT_MS },
  async (seed) => {
    const life = fc.record({
      lines: fc.integer({ min: 1, max: 6 }),
      ms: fc.integer({ min: 0, max: 200 }),
      signal: fc.constantFrom("SIGKILL", "SIGINT"),
    });
    const lives = fc.sample(life, { seed, numRuns: 16, unbiased: true });
    const night = evening();
    startLoop(night, "ann", ["--gates"], FAST_CLOCK, lives.slice(0, 8));
    startLoop(
      night,
      "bob",
      seed % 2 ? [] : ["--gates"],
      { ...FAST_CLOCK, OUTAGE_FROM: String(2 + (seed % 5)) },
      lives.slice(8),
    );
    await untilMorning(night);

    checkMorning(night);
    expect(night.kills).toBeGreaterThanOrEqual(6);
    expect(night.lines.some((line) => line.includes("the command exited with 1"))).toBe(true);
  },
);

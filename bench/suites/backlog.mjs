import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BIN, median } from "../support/bench.mjs";

const PACKAGE = "backlog.md@1.52.0";
const TARGET = 5;
const STATUS = { todo: "To Do", approved: "Done" };

/** Backlog.md on the same items, in turns with `board`. It is installed in the scratch folder, with its remote and branch checks off. */
export default async function backlog(bench) {
  const home = path.join(bench.scratch, "backlog");
  fs.mkdirSync(home);
  execFileSync("npm", ["install", "--prefix", home, "--ignore-scripts", "--no-audit", "--silent", PACKAGE]);
  const entry = path.join(home, "node_modules/backlog.md/cli.js");

  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    const timeOf = (script, args) => bench.run(process.execPath, [script, ...args], { cwd }).ms;
    bench.run("git", ["init", "--quiet"], { cwd });
    const offline = ["--check-branches", "false", "--include-remote", "false", "--auto-open-browser", "false"];
    timeOf(entry, ["init", "bench", "--defaults", "--integration-mode", "none", ...offline]);
    for (const item of bench.json(cwd, ["status"]).items) writeTask(cwd, item);

    const id = String(size / 2 - 1);
    const open = String(bench.json(cwd, ["status", "--state", "todo", "--brief"]).items[0].id);
    const calls = {
      show: () => [
        ["status", id, "--json"],
        ["task", "view", id, "--plain"],
      ],
      list: () => [
        ["status", "--brief", "--json"],
        ["task", "list", "--plain"],
      ],
      move: (round) => [
        ["status", open, round % 2 ? "todo" : "blocked", "--json"],
        ["task", "edit", open, "-s", round % 2 ? "To Do" : "In Progress"],
      ],
      add: () => [
        ["add", "Add the orders module", "--json"],
        ["task", "create", "Add the orders module"],
      ],
    };
    for (const [name, argsOf] of Object.entries(calls)) {
      const theirs = [];
      const measure = (round) => {
        const [ourArgs, theirArgs] = argsOf(round);
        const ms = timeOf(BIN, ourArgs);
        theirs.push(timeOf(entry, theirArgs));
        return { ms };
      };
      const ours = await bench.inTurns({ name, size }, measure);
      const factor = median(theirs) / ours.ms;
      const figure = `board is ${factor.toFixed(1)}× faster`;
      bench.report({
        name: `${name}: Backlog.md`,
        size,
        ms: median(theirs),
        figure,
        target: `${TARGET}×`,
        missed: factor < TARGET,
      });
    }
  }
}

function writeTask(project, { id, title, state, assignee, createdAt, body = "" }) {
  const head = [
    `id: TASK-${id}`,
    `title: ${title}`,
    `status: ${STATUS[state] ?? "In Progress"}`,
    `assignee:\n  - ${assignee}`,
    `created_date: '${createdAt.slice(0, 16).replace("T", " ")}'`,
    "labels: []",
    "dependencies: []",
    `ordinal: ${id * 1000}`,
  ];
  const description = `## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${body}\n<!-- SECTION:DESCRIPTION:END -->\n`;
  fs.writeFileSync(
    `${project}/backlog/tasks/task-${id} - ${title.replaceAll(" ", "-")}.md`,
    `---\n${head.join("\n")}\n---\n\n${description}`,
  );
}

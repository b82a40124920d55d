import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import * as library from "../../src";
import { readTree, restoreTree } from "../support/power-cut";
import { BIN, emptyProject, type Project, projectWithBoard, ROOT } from "../support/project";

const KILLER = path.join(ROOT, "test/support/kill-at.cjs");

/** Kills the built command before each of its writes in turn, and gives what `observe` saw after each. */
function afterEachKill(project: Project, args: string[], observe: (stdout: string) => string) {
  const start = readTree(project.path);
  const seen: string[] = [];
  for (let point = 1; ; point++) {
    restoreTree(project.path, start);
    const { signal, status, stdout } = spawnSync(process.execPath, ["--require", KILLER, BIN, ...args], {
      cwd: project.path,
      env: { ...process.env, KILL_AT: String(point) },
      encoding: "utf8",
    });
    seen.push(observe(stdout));
    if (signal === "SIGKILL") continue;
    expect(status).toBe(0);
    return seen.filter((state, index) => state !== seen[index - 1]);
  }
}

test("a verdict that gets SIGKILL at any write has moved its item and reached both inboxes, or done nothing", () => {
  const project = projectWithBoard();
  library.addBoardItem({ title: "Orders" }, project.path);
  for (const state of ["in-progress", "ready-for-review"] as const) library.moveBoardItem(1, state, {}, project.path);
  const args = ["send", "a,b", "Good", "--from", "reviewer", "--item", "1", "--verdict", "approved"];
  const states = afterEachKill(project, args, () => {
    const { number } = library.sendBoardMessage({ to: "a", from: "human", subject: "Next" }, project.path).message;
    const copies = library.listBoardMessages("b", {}, project.path).length;
    return `${library.readBoardItem(1, project.path).state}, next is ${number}, b has ${copies}`;
  });
  expect(states).toEqual(["ready-for-review, next is 1, b has 0", "approved, next is 2, b has 1"]);
});

test("a watch that gets SIGKILL at any write never marks mail read before it is printed", () => {
  const project = projectWithBoard();
  library.sendBoardMessage({ to: "human", from: "agent", subject: "Hello" }, project.path);
  const observe = (stdout) => `${stdout.includes("Hello")}, ${library.readBoardCursor("human", project.path)}`;
  expect(afterEachKill(project, ["watch", "human"], observe)).toEqual(["false, 0", "true, 0", "true, 1"]);
});

test("an init that gets SIGKILL at any write is completed by the next", () => {
  const project = emptyProject();
  const states = afterEachKill(project, ["init"], () => {
    const { created } = library.initBoard(project.path);
    const { problems } = library.examineBoard({}, project.path);
    return `${created}, ${problems.length}, ${library.gitignoreCoversBoard(project.read(".gitignore"))}`;
  });
  expect(states).toEqual(["true, 0, true", "false, 0, true"]);
});

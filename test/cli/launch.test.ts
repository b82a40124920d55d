import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { itemThrough } from "../support/items";
import { projectWithBoard, ROOT } from "../support/project";

function privateCopy(action = "status") {
  const project = projectWithBoard();
  itemThrough(project);
  for (const file of ["bin/board.js", "dist/launch.js", "dist/shared/commander.js", `dist/actions/${action}.js`])
    project.write(`copy/${file}`, fs.readFileSync(`${ROOT}/${file}`));
  const run = () =>
    execFileSync(process.execPath, ["copy/bin/board.js", "status", "1"], { cwd: project.path, encoding: "utf8" });
  return { project, run, expected: project.run(["status", "1"]).stdout };
}

test("the code cache is made once, for its owner alone to write, and a damaged one is replaced", () => {
  const { project, run, expected } = privateCopy();
  expect(run()).toBe(expected);
  const cache = `copy/dist/cache/${fs.readdirSync(project.file("copy/dist/cache"))[0]}`;
  const { ino, mode } = fs.statSync(project.file(cache));
  expect([run(), fs.statSync(project.file(cache)).ino, mode & 0o022]).toEqual([expected, ino, 0]);
  fs.truncateSync(project.file(cache), 100);
  expect(run()).toBe(expected);
  expect(fs.statSync(project.file(cache)).size).toBeGreaterThan(100);
});

test("while the caches are warmed, a call adds its code to the cache that is there", () => {
  const { project, run, expected } = privateCopy();
  run();
  const cache = project.file(`copy/dist/cache/${fs.readdirSync(project.file("copy/dist/cache"))[0]}`);
  const { size } = fs.statSync(cache);

  const env = { ...process.env, WARLOCK_WARMING_CACHE: "1" };
  execFileSync(process.execPath, ["copy/bin/board.js", "status", "1", "--help"], { cwd: project.path, env });
  expect(fs.statSync(cache).size).toBeGreaterThan(size);
  expect(run()).toBe(expected);
});

test("a command works the same where no cache can be kept", () => {
  const { project, run, expected } = privateCopy();
  project.write("copy/dist/cache", "not a folder");
  expect(run()).toBe(expected);
});

test("a changed bundle of the same length is not run from the old cache", () => {
  const { project, run } = privateCopy();
  run();
  project.write(
    "copy/dist/actions/status.js",
    project.read("copy/dist/actions/status.js").replace('"Assignee"', '"ASSIGNEE"'),
  );
  expect(run()).toContain("ASSIGNEE");
});

test.each(["init", "add", "status", "send", "watch"])(
  "the bundle of %s holds no code of runs, MCP or the page",
  (action) => {
    const bundle = fs.readFileSync(`${ROOT}/dist/actions/${action}.js`, "utf8");
    expect(bundle.match(/failedChecks|jsonrpc|text\/event-stream/g)).toBeNull();
  },
);

test("the word after `run` cannot name a cache outside the cache's folder", () => {
  const { project } = privateCopy("run");
  execFileSync(process.execPath, ["copy/bin/board.js", "run", "/../../next", "--help"], { cwd: project.path });
  expect(fs.readdirSync(project.file("copy/dist/cache"))).toEqual([expect.stringMatching(/^run-1text@/)]);
});

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { HOST_NAMES, HOSTS } from "../../../src/hosts/hosts";
import { pathWithBoard } from "../../support/guide";
import { send } from "../../support/items";
import { emptyProject, projectWithBoard } from "../../support/project";
import { eventOf, session } from "../events";

const setup = (project, ...args) => project.json(["setup", ...args], { env: { HOME: emptyProject("home").path } });
const linesIn = (text) => [
  ...new Set(Array.from(text.matchAll(/"command": ("board hook.*")/g), ([, json]) => JSON.parse(json))),
];
const sh = (project, line, PATH, input = "") =>
  spawnSync("/bin/sh", ["-c", line], { cwd: project.path, env: { PATH }, input, encoding: "utf8" });

function projectSetUp() {
  const project = projectWithBoard();
  setup(project, ...HOST_NAMES);
  return project;
}

test("no hook fails when board is not installed, but Cursor's, which Cursor passes over", () => {
  const project = projectSetUp();
  for (const { name, hooks } of HOSTS)
    for (const line of linesIn(project.read(hooks.file)))
      expect(sh(project, line, project.path), line).toMatchObject({ status: name === "cursor" ? 127 : 0, stdout: "" });
});

test("Gemini, which shows a hook's stderr, is shown nothing when board is not installed", () => {
  const project = projectSetUp();
  const lines = linesIn(project.read(".gemini/settings.json"));
  expect(lines.map((line) => sh(project, line, project.path).stderr)).toEqual([""]);
});

test("the waiter's line passes on the exit code that wakes Claude Code", () => {
  const project = projectSetUp();
  session(project, "claude")("stop");
  send(project, { to: "claude" });
  const line = linesIn(project.read(".claude/settings.json")).find((command) => command.includes("--wake"));
  expect(sh(project, line, pathWithBoard(), eventOf(project, "claude", "stop")).status).toBe(2);
});

test("Cursor's line gets an event that is appended as a here-document", () => {
  const project = projectSetUp();
  const [line] = linesIn(project.read(".cursor/hooks.json"));
  const script = `${line} <<'CURSOR_HOOK_EOF'\n${eventOf(project, "cursor", "start")}\nCURSOR_HOOK_EOF`;
  expect(sh(project, script, pathWithBoard()).stdout).toContain("you are the agent cursor");
});

test("the files of release 0.1.0 are brought up to date, with their agents' names and the user's time-outs", () => {
  const earlier = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, "release-0.1.0.fixture"), "utf8"));
  const [upgraded, fresh] = [projectWithBoard(), projectWithBoard()];
  const ownTimeout = (text) => text.replace('"timeout": 30\n', '"timeout": 99\n');
  for (const [file, text] of Object.entries(earlier)) upgraded.write(file, ownTimeout(text));
  setup(fresh, "claude", "gemini", "cursor");
  setup(fresh, "codex", "--as", "reviewer");

  expect(setup(upgraded).exit).toBe(0);
  // The order of events and of a matcher's tools means nothing.
  const sorted = (key, value) => (key === "matcher" ? value.split("|").sort() : value);
  const meaning = (file, text) => (file.endsWith(".json") ? JSON.parse(text, sorted) : text);
  for (const file of Object.keys(earlier))
    expect(meaning(file, upgraded.read(file)), file).toEqual(meaning(file, ownTimeout(fresh.read(file))));
});

import { describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { commentOnBoardItem, readBoardStatus } from "../../src";
import { ACTIONS, SWITCHES } from "../../src/cli/launch/catalog";
import { itemThrough, send } from "../support/items";
import { BOARD, emptyProject, projectWithBoard } from "../support/project";
import { onTerminal } from "../support/terminal";

const ESCAPE = "\x1b";

test("JSON is one indented object with a final newline, and stderr stays empty even with warnings", () => {
  const { stdout, stderr } = projectWithBoard().run(["send", "new", "Hi", "--from", "a", "-j"]);
  const envelope = JSON.parse(stdout);
  expect([stdout, stderr]).toEqual([`${JSON.stringify(envelope, null, 2)}\n`, ""]);
  expect(Object.keys(envelope)).toEqual(["ok", "message", "item", "warnings"]);
  expect(Object.keys(envelope.message)).toEqual([
    "number",
    "file",
    "from",
    "to",
    "item",
    "subject",
    "at",
    "body",
    "verdict",
  ]);
});

test.each([0, 1, 40])("the list of %i items is the same text as if it were printed at once", (count) => {
  const project = projectWithBoard();
  for (let added = 0; added < count; added++) itemThrough(project, [], { body: "é😀\n".repeat(added * 200) });
  project.write(`${BOARD}/items/0099-damaged.json`, "{");
  const status = { ok: true, ...readBoardStatus(project.path) };
  expect(status).toMatchObject({ items: { length: count }, warnings: { length: 1 } });
  expect(project.run(["status", "--json"]).stdout).toBe(`${JSON.stringify(status, null, 2)}\n`);
});

test("a closed pipe is passed over in silence", async () => {
  const project = projectWithBoard();
  itemThrough(project, [], { body: "x".repeat(2_000_000) });
  const { child, done } = project.start(["status", "1"]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ exit: 0, stderr: "" });
});

test.runIf(process.platform === "linux").each(["status --json", "log", "take", "--help"])(
  "%s exits 1 when its output does not fit on the disk",
  (command) => {
    const project = projectWithBoard();
    itemThrough(project);
    const through = ["sh", "-c", '"$@" > /dev/full', "sh"];
    expect(project.run(command.split(" "), { as: "implementer", through })).toMatchObject({
      exit: 1,
      stderr: expect.stringMatching(/cannot write the output: ENOSPC.*has landed/),
    });
  },
);

test("control characters in users' text are shown, not obeyed", () => {
  const project = projectWithBoard();
  const hostile = `a${ESCAPE}[2J${ESCAPE}]0;title\x07\x9b1m\x08\u202e`;
  const item = itemThrough(project, [], { title: hostile, body: `${hostile}\rz` });
  commentOnBoardItem(item, hostile, {}, project.path);
  send(project, { subject: hostile, body: `${hostile}\rz`, item, ask: true });
  for (const args of [
    ["status"],
    ["status", "1"],
    ["log"],
    ["inbox", "reviewer"],
    ["watch", "reviewer"],
    ["add", hostile],
    ["status", hostile],
    [hostile],
  ]) {
    const { stdout, stderr } = project.run(args);
    expect(stdout + stderr).toMatch(/a\\(x|u00)1b\[2J/);
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test.each([" ", "\r", "\n", "-", "\n---"])("a body of 2,000,000 times %j comes back", (filler) => {
  const project = projectWithBoard();
  const body = `a${filler.repeat(2_000_000)}b`;
  project.write("body.md", body);
  project.run(["send", "reviewer", "Long", "--from", "a", "--body", "@body.md"]);
  expect(project.run(["log"]).exit).toBe(0);
  expect(project.run(["watch", "reviewer"]).exit).toBe(0);
  expect(project.json(["watch", "reviewer", "--since", "0"]).messages[0].body === body).toBe(true);
});

describe.runIf(process.platform === "linux")("on a terminal", () => {
  test("there is colour, except with NO_COLOR or --json, and none in a pipe", () => {
    const project = projectWithBoard();
    itemThrough(project, [], { title: "a\x9bb" });
    expect(onTerminal(project, ["status"]).screen).toContain(`${ESCAPE}[32mapproved`);
    expect(onTerminal(project, ["status"], { NO_COLOR: "1" }).screen).not.toContain(ESCAPE);
    expect(project.run(["status"]).stdout).not.toContain(ESCAPE);
    const { screen } = onTerminal(project, ["status", "--json"]);
    expect([screen.includes("\x9b"), JSON.parse(screen).items[0].title]).toEqual([false, "a\x9bb"]);
  });

  test("watch shows a waiting line, and takes it away again", () => {
    const { exit, screen } = onTerminal(projectWithBoard(), ["watch", "reviewer", "--timeout", "0.1"], {
      NO_COLOR: "1",
    });
    const [, waiting, ...rest] = screen.split(`\r${ESCAPE}[K`);
    expect([exit, waiting, rest.at(-1)]).toEqual([
      3,
      expect.stringMatching(/^Waiting for mail to reviewer \(\d+s\)$/),
      expect.stringMatching(/^timed out WL7404/),
    ]);
  });
});

describe("help", () => {
  test("it fits one screen, and leads with the five actions", () => {
    const { exit, stdout } = emptyProject().run(["--help"]);
    const lines = stdout.trimEnd().split("\n");
    expect([exit, lines.length <= 24, lines.filter((line) => line.length > 80)]).toEqual([0, true, []]);
    expect(stdout.match(/(?<=^ {2})\w+/gm).slice(0, 5)).toEqual(["init", "add", "status", "send", "watch"]);
  });

  test.each(Object.keys(ACTIONS))("%s has an example, and the catalog knows its switches", (action) => {
    const project = emptyProject();
    const { exit, stdout } = project.run([action, "--help"]);
    expect([exit, project.run(["help", action]).stdout]).toEqual([0, stdout]);
    expect(stdout.split("Examples:")[1]).toContain(`board ${action}`);
    expect(SWITCHES).toEqual(expect.arrayContaining(stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+(?= {2})/gm) ?? []));
  });

  test("--version is the package's", () => {
    expect(emptyProject().run(["--version"])).toEqual({ exit: 0, stdout: `${version}\n`, stderr: "" });
  });
});

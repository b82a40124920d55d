import { expect, test } from "vitest";
import { moveBoardItem, readBoardCursor } from "../../src";
import { connect } from "../mcp/client";
import { pathWithBoard } from "../support/guide";
import { itemThrough, send } from "../support/items";
import { BOARD, emptyProject, projectWithBoard, repositoryWithBoard } from "../support/project";

import { FAST_CLOCK, linesOf, mailTo, until } from "./support";

const cursorOf = (project) => readBoardCursor("reviewer", project.path);

test("the command gets the batch on stdin, runs in the current folder, and prints to our stderr", () => {
  const project = projectWithBoard();
  const subject = "$(touch made) `touch made`; touch made";
  send(project, { subject });
  const folder = project.in("src");
  const { exit, stdout, stderr } = folder.run([
    "watch",
    "reviewer",
    "--json",
    "--exec",
    'cat > batch; echo "$WARLOCK_AGENT"',
  ]);
  expect([exit, stderr, cursorOf(project)]).toEqual([0, "reviewer\n", 1]);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, cursor: 1, messages: [{ subject }] });
  expect(JSON.parse(folder.read("batch"))).toEqual(JSON.parse(stdout));
  expect(Object.keys(folder.tree())).toEqual(["batch"]);
});

test.each(["exit 3", "kill -9 $$", "no-such-program", " "])(
  "after `%s` the exit is 1 and the mail is unread",
  (command) => {
    const project = projectWithBoard();
    send(project);
    expect(project.json(["watch", "reviewer", "--exec", command])).toMatchObject({ exit: 1, ok: false });
    expect(cursorOf(project)).toBe(0);
  },
);

test.each([
  "board watch > read; exit 1",
  "board watch > read; kill $PPID; exec sleep 600",
  "board watch > read; kill -9 $PPID",
  "trap '' TERM; board watch > read; kill -9 $PPID; sleep 600",
])("mail that the command read itself stays unread after `%s`", (command) => {
  const project = projectWithBoard();
  send(project);
  // The command holds our stderr, so this returns only when it has ended.
  project.run(["watch", "reviewer", "--exec", command], { env: { PATH: pathWithBoard() } });
  expect([project.read("read"), cursorOf(project)]).toEqual([expect.stringContaining("Message 1"), 0]);
  expect(project.json(["doctor"]).problems).toEqual([]);
  expect(project.json(["watch", "reviewer", "--timeout", "0", "--exec", "true"]).messages).toHaveLength(1);
});

test.each([
  [0, 2],
  [1, 0],
])("the command reads each message once, later ones too, and its exit %i leaves the cursor at %i", (exit, cursor) => {
  const project = projectWithBoard();
  send(project);
  const read = "board watch --follow --json --timeout 0 >> read";
  const command = `${read}; board send reviewer More --from other; ${read}; board inbox --json > inbox; exit ${exit}`;
  project.run(["watch", "reviewer", "--exec", command], { env: { PATH: pathWithBoard() } });
  const numbers = linesOf(project.read("read")).flatMap(({ messages = [] }) => messages.map(({ number }) => number));
  expect([numbers, JSON.parse(project.read("inbox")).unread, cursorOf(project)]).toEqual([[1, 2], [], cursor]);
});

test("a command that read later mail has succeeded even if the cursor then cannot move", () => {
  const project = projectWithBoard();
  send(project);
  const command = `board send reviewer More --from other; board watch; rmdir ${BOARD}/cursors; touch ${BOARD}/cursors`;
  expect(project.json(["watch", "reviewer", "--exec", command], { env: { PATH: pathWithBoard() } })).toMatchObject({
    exit: 0,
    warnings: expect.arrayContaining([expect.stringContaining("will come again")]),
  });
});

test("the command has seen its batch: its verdict covers the commit offered there, with no word of unread mail", () => {
  const project = repositoryWithBoard();
  const item = itemThrough(project, ["in-progress"]);
  for (const verdict of ["changes-requested", "approved"]) {
    const commits = [project.commitAll(), project.commitAll()];
    moveBoardItem(item, "ready-for-review", { commit: commits[0] }, project.path);
    send(project, { item, commit: commits[1] });
    const command = `board send implementer Review --item 1 --verdict ${verdict} --json`;
    const { stderr } = project.run(["watch", "reviewer", "--exec", command], { env: { PATH: pathWithBoard() } });
    const { item: judged, warnings } = JSON.parse(stderr);
    expect([judged.history.at(-1), warnings]).toMatchObject([{ to: verdict, commit: commits[1] }, undefined]);
    moveBoardItem(item, "in-progress", {}, project.path);
  }
});

test("an MCP server in the command moves no cursor, but a watch on another board does", async () => {
  const [project, other] = [projectWithBoard(), projectWithBoard()];
  for (const each of [project, other]) send(each);
  const { stderr } = project.run(["watch", "reviewer", "--exec", 'printf %s "$WARLOCK_BATCH"; kill -9 $PPID']);
  const env = { WARLOCK_BATCH: stderr };
  const { call } = await connect(project, ["--as", "reviewer"], { env });
  expect([(await call("watch")).messages.length, (await call("inbox")).unread]).toEqual([1, []]);
  other.run(["watch", "reviewer"], { env });
  expect([cursorOf(project), cursorOf(other)]).toEqual([0, 1]);
});

test("mail on a board that was replaced while the command ran stays unread", () => {
  const project = projectWithBoard();
  send(project);
  const command = "rm -r .warlock; board init; board send reviewer Hello --from other";
  project.run(["watch", "reviewer", "--exec", command], { env: { PATH: pathWithBoard() } });
  expect(project.json(["watch", "reviewer", "--timeout", "0"]).messages).toMatchObject([{ number: 1, from: "other" }]);
});

test("a command need not read a large batch, and finds a board that --root named", () => {
  const project = projectWithBoard();
  send(project, { body: "x".repeat(2 ** 20) });
  const command = 'printf %s "$WARLOCK_BOARD_ROOT"';
  const { exit, stderr } = emptyProject().run(["watch", "reviewer", "--root", project.path, "--exec", command]);
  expect([exit, stderr, cursorOf(project)]).toEqual([0, project.path, 1]);
});

test("--follow prints each batch once, as one line, and a failure too", async () => {
  const project = projectWithBoard();
  const { output, done } = project.start(["watch", "reviewer", "--follow", "--json"]);
  for (const number of [1, 2]) {
    send(project, { body: `two\nlines\u2028${number}` });
    await until(() => expect(cursorOf(project)).toBe(number));
  }
  // Only the marker goes, since the watcher may still be finishing its commit. The new file makes it look.
  project.remove(`${BOARD}/board.json`);
  project.write(`${BOARD}/to-reviewer/stray`, "");
  expect((await done).exit).toBe(1);
  expect(linesOf(output.stdout).map(({ cursor, code }) => cursor ?? code)).toEqual([1, 2, "WL7401"]);
  expect(output.stdout).not.toContain("\u2028");
  expect(linesOf(project.run(["watch", "--follow", "--json", "--nope"]).stdout)).toMatchObject([{ ok: false }]);
});

test("--follow with a time-out goes through old mail in batches, and ends with exit 3", () => {
  const project = projectWithBoard();
  for (const subject of ["a", "b", "c"]) send(project, { subject });
  project.run(["watch", "reviewer"]);
  const { exit, stdout } = project.run("watch reviewer --follow -j --since 0 --limit 2 --timeout 0".split(" "));
  expect([exit, ...linesOf(stdout).map(({ messages, code }) => messages?.length ?? code)]).toEqual([3, 2, 1, "WL7404"]);
});

test("--follow leaves mail unread when its reader has gone", async () => {
  const project = projectWithBoard();
  const { child, done } = project.start(["watch", "reviewer", "--follow"]);
  child.stdout.destroy();
  send(project);
  expect([(await done).exit, cursorOf(project)]).toEqual([1, 0]);
});

test("--follow outlasts a command that fails for a while, and tells the person once", async () => {
  const project = projectWithBoard();
  send(project);
  const command = "echo SECRET; echo try >> tries; test $(wc -l < tries) = 4";
  const { exit } = await project.start(["watch", "reviewer", "--follow", "--timeout", "0", "--exec", command], {
    env: FAST_CLOCK,
  }).done;

  expect([exit, project.read("tries"), cursorOf(project)]).toEqual([3, "try\n".repeat(4), 1]);
  expect(mailTo("human", project)).toMatchObject([
    { from: "reviewer", subject: "The command of reviewer keeps failing" },
    { withdraw: [1] },
  ]);
  expect(JSON.stringify(mailTo("human", project))).not.toContain("SECRET");
});

test("--follow sets aside a batch that fails while later mail succeeds", async () => {
  const project = projectWithBoard();
  for (const subject of ["poison", "good", "fine"]) send(project, { subject });
  const command = "tee -a seen | grep -qv poison";
  const args = ["watch", "reviewer", "--follow", "--json", "--limit", "1", "--timeout", "0", "--exec", command];
  const { exit, stdout } = await project.start(args, { env: FAST_CLOCK }).done;

  const handled = linesOf(stdout).flatMap(({ messages = [] }) => messages.map(({ subject }) => subject));
  expect([exit, handled, cursorOf(project)]).toEqual([3, ["good", "fine"], 3]);
  expect(mailTo("human", project).at(-1)?.body).toContain("board watch reviewer --since 0 --limit 1");
});

test("of two watchers on one inbox only one handles a batch, and the other takes over when it is killed", async () => {
  const project = projectWithBoard();
  const watchers = [0, 1].map(() => project.start(["watch", "reviewer", "--follow", "--exec", "cat >> seen"]));
  const isWaiting = ({ output }) => output.stderr.includes("is handling the mail of reviewer");
  await until(() => expect(watchers.filter(isWaiting)).toHaveLength(1));
  expect(project.json(["watch", "reviewer", "--timeout", "0", "--exec", "true"]).exit).toBe(3);

  send(project);
  await until(() => expect(cursorOf(project)).toBe(1));
  watchers.find((watcher) => !isWaiting(watcher))?.child.kill("SIGKILL");
  send(project);
  await until(() => expect(cursorOf(project)).toBe(2));
  expect(linesOf(project.read("seen")).map(({ messages }) => messages.map(({ number }) => number))).toEqual([[1], [2]]);
});

test("a command past its time limit is ended, and the limit needs a command", () => {
  const project = projectWithBoard();
  send(project);
  const late = project.json(["watch", "reviewer", "--exec", "sleep 600", "--time-limit", "0.05"]);
  expect([late.exit, late.message, cursorOf(project)]).toEqual([
    1,
    expect.stringContaining("timed out after 0.05 s"),
    0,
  ]);
  expect(project.json(["watch", "reviewer", "--time-limit", "5"]).message).toContain("use --timeout");
});

test("a command of several lines reaches the shell as it was given", () => {
  const project = projectWithBoard();
  send(project);
  project.run(["watch", "reviewer", "--exec", "echo 'a  b' > said\necho c >> said"]);
  expect(project.read("said")).toBe("a  b\nc\n");
});

test.each(["SIGTERM", "SIGKILL"] as const)(
  "%s to the watcher stops all of the command, and leaves the mail unread",
  async (signal) => {
    const project = projectWithBoard();
    send(project);
    const { child, output, done } = project.start([
      "watch",
      "reviewer",
      "--exec",
      "(echo started; exec sleep 600); true",
    ]);
    await until(() => expect(output.stderr).toContain("started"));
    child.kill(signal);
    // The command holds our stderr, so this ends only when it has.
    await done;
    expect([child.signalCode, cursorOf(project)]).toEqual([signal, 0]);
  },
);

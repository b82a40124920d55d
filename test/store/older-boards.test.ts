import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import * as library from "../../src";
import { BOARD, emptyProject, ROOT } from "../support/project";

// Written by release 0.1.0, and killed in its last transaction. Never change it: every later release must open it.
const FIXTURE = `${ROOT}/test/fixtures/schema-1`;

test("a board of schemaVersion 1 opens whole, and work on it goes on", async () => {
  const project = emptyProject();
  const { path } = project;
  fs.cpSync(`${FIXTURE}/board`, project.file(BOARD), { recursive: true });

  expect({
    status: library.readBoardStatus(path),
    log: library.readBoardLog({}, path),
    openAsks: library.readBoardInbox({}, path).awaiting,
  }).toMatchObject(JSON.parse(fs.readFileSync(`${FIXTURE}/expected.json`, "utf8")));
  expect(library.readBoardRun(3, path)).toMatchObject({ flow: "do", status: "waiting" });
  expect(library.examineBoard({}, path).problems).toEqual([]);

  const { messages } = await library.watchBoard({ agent: "reviewer", timeoutMs: 0 }, path);
  expect(messages).toMatchObject([{ number: 2, body: "Its writer was killed." }]);
  expect(library.takeBoardItem({ by: "tester" }, path).id).toBe(2);
  expect(library.addBoardItem({ title: "Next" }, path).id).toBe(4);
});

// Written by the same release in /projects/shop, with the run of item 1 in its second review. Never change it either.
const LIVE_RUN = `${ROOT}/test/fixtures/live-run`;

test("a board with a live run, asks and edits opens whole, and the run goes on to its end", async () => {
  const project = emptyProject();
  const { path } = project;
  project.git("init", "-b", "main");
  execFileSync("git", ["fast-import", "--quiet"], {
    cwd: path,
    input: fs.readFileSync(`${LIVE_RUN}/repository.fast-export`),
  });
  project.git("reset", "--hard");
  project.git("worktree", "add", ".worktrees/1", "board/1");
  fs.cpSync(`${LIVE_RUN}/board`, project.file(BOARD), { recursive: true });

  const released = JSON.parse(fs.readFileSync(`${LIVE_RUN}/expected.json`, "utf8"));
  // That release kept no earlier text, and showed the edited body as the one that item 2 was added with.
  delete released.log.find(({ kind, item }) => kind === "created" && item === 2).body;
  expect({
    status: library.readBoardStatus(path),
    log: library.readBoardLog({}, path),
    openAsks: library.readBoardInbox({}, path).awaiting,
  }).toMatchObject(released);
  expect(library.examineBoard({}, path).problems).toEqual([]);

  const [request] = (await library.watchBoard({ agent: "reviewer", timeoutMs: 0 }, path)).messages;
  expect(request.commit).toBe(project.git("rev-parse", "board/1"));
  library.sendBoardMessage({ to: "worker", from: "reviewer", subject: "Good", item: 1, verdict: "approved" }, path);
  expect(library.nextBoardStep({ id: 1 }, path).step).toMatchObject({ type: "ship" });

  project.git("merge", "board/1");
  const output = { summary: "Merged", mergeCommit: project.git("rev-parse", "main") };
  library.handInBoardStep({ id: 1, output }, path);
  await library.waitForBoardRun({ id: 1, timeoutMs: 60_000 }, path);
  expect(library.readBoardRun(1, path).status).toBe("shipped");
  expect(library.readBoardInbox({}, path).awaiting).toMatchObject([{ subject: "Refund shipping too?" }]);
  expect(library.takeBoardItem({ by: "worker" }, path).id).toBe(3);
  expect(library.examineBoard({}, path).problems).toEqual([]);
});

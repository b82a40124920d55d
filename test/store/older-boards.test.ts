import fs from "node:fs";
import { expect, test } from "vitest";
import * as library from "../../src";
import { BOARD, emptyProject, ROOT } from "../support/project";

// Written by release 0.1.0, and killed in its last commit. Never change it: every later release must open it.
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

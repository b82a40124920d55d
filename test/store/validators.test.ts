import { createRequire } from "node:module";
import { expect, test } from "vitest";
import * as source from "../../src";
import { BOARD, projectWithBoard, ROOT } from "../support/project";

const built = createRequire(import.meta.url)(ROOT);
const at = "2026-10-17T09:12:00.000Z";
const entry = { from: "todo", to: "blocked", by: "a", at, note: "Why", commit: "c", forced: true, edited: ["title"] };
const run = { flow: "do", step: "check", status: "agent", superseded: true, question: 1, byProgram: true };
const people = { assignee: "a", reviewer: "b", createdAt: at, updatedAt: at };
const item = { id: 1, title: "Orders", state: "todo", ...people, history: [entry], body: "Text", after: [2], run };

/** The value with each of its parts, at any depth, replaced by each kind of JSON value or left out. */
function* spoiled(value) {
  yield* [undefined, null, 1, "todo", "waiting", "text", true, [], {}];
  if (typeof value !== "object") return;
  for (const key of Object.keys(value)) {
    for (const part of spoiled(value[key])) yield Object.assign(structuredClone(value), { [key]: part });
  }
}

test.each([
  ["items/0001-orders.json", item],
  ["board.json", { schemaVersion: 1, tracked: true }],
])("the build's validator of %s accepts and refuses what its schema does", (file, sound) => {
  const project = projectWithBoard();
  project.write(`${BOARD}/items/0001-orders.json`, JSON.stringify(item));
  const answerOf = ({ readBoardItem }) => {
    try {
      return readBoardItem(1, project.path);
    } catch ({ code, message }) {
      return { code, message };
    }
  };
  const codes = new Set();
  for (const value of spoiled(sound)) {
    project.write(`${BOARD}/${file}`, JSON.stringify(value ?? null));
    const expected = answerOf(source);
    expect(answerOf(built)).toEqual(expected);
    codes.add(expected.code);
  }
  expect(codes).toEqual(new Set([undefined, "WL7405"]));
});

import { afterEach, expect, test, vi } from "vitest";
import * as library from "../../src";
import { itemThrough, refusalOf, send } from "../support/items";
import { BOARD, emptyProject, projectWithBoard } from "../support/project";

const at = "2026-10-17T09:12:44.512Z";
const now = () => new Date(at);

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test("the library writes the original's files, at the time that it is given", () => {
  const project = emptyProject();
  expect(library.initBoard(project.path, now)).toEqual({ directory: BOARD, created: true, gitignoreUpdated: true });
  const item = library.addBoardItem({ title: "Orders", by: "lead", now }, project.path);
  send(project, { now });

  const history = [{ from: null, to: "todo", by: "lead", at, note: null }];
  const expected = {
    id: 1,
    title: "Orders",
    state: "todo",
    assignee: null,
    reviewer: null,
    createdAt: at,
    updatedAt: at,
    history,
  };
  expect(item).toEqual(expected);
  expect(project.tree()).toMatchObject({
    [`${BOARD}/board.json`]: `{\n  "schemaVersion": 1,\n  "createdAt": "${at}"\n}\n`,
    [`${BOARD}/items/0001-orders.json`]: `${JSON.stringify(expected, null, 2)}\n`,
    [`${BOARD}/items/.seq/0001`]: "",
    [`${BOARD}/to-reviewer/0001-hello.md`]: `---\nfrom: implementer\nto: reviewer\nitem: \nsubject: Hello\nat: ${at}\n---\n\n`,
    [`${BOARD}/to-reviewer/.seq/0001`]: "",
  });
});

test("it ignores WARLOCK_AGENT", () => {
  vi.stubEnv("WARLOCK_AGENT", "someone");
  const project = projectWithBoard();
  expect(library.addBoardItem({ title: "Orders" }, project.path).history[0].by).toBe(null);
  expect(refusalOf(() => send(project, { from: undefined })).message).toMatch(/^Invalid sender/);
});

test("listing messages leaves the cursor, and writing it never lowers it", () => {
  const project = projectWithBoard();
  send(project);
  send(project);
  expect(library.listBoardMessages("reviewer", { since: 1 }, project.path)).toMatchObject([{ number: 2 }]);
  expect(library.readBoardCursor("reviewer", project.path)).toBe(0);
  expect([2, 1].map((number) => library.writeBoardCursor("reviewer", number, project.path))).toEqual([2, 2]);
  expect(library.readBoardStatus(project.path)).toEqual({
    schemaVersion: 1,
    items: [],
    inboxes: [{ agent: "reviewer", messages: 2, cursor: 2, unread: 0 }],
  });
});

test("it validates its inputs, and throws one class of error", async () => {
  const project = projectWithBoard();
  const cwd = project.path;
  itemThrough(project);
  const before = project.tree();
  const calls = [
    () => library.addBoardItem(undefined, cwd),
    () => library.addBoardItem({ title: 7 }, cwd),
    () => library.addBoardItem({ title: "x", now: () => new Date("never") }, cwd),
    () => library.readBoardItem(1.5, cwd),
    () => library.moveBoardItem(1, "done", {}, cwd),
    () => library.listBoardMessages("../items", {}, cwd),
    () => library.writeBoardCursor("reviewer", -1, cwd),
    () => library.readBoardCursor("A", cwd),
    () => library.moveBoardItem(1, "blocked", "/another/project", cwd),
    () => library.listBoardItems(null),
    () => library.examineBoard(null, cwd),
    () => library.watchBoard({ agent: "reviewer", signal: new AbortController() }, cwd),
    () => send(project, { to: [] }),
    () => send(project, { body: "\ud800" }),
    () => library.watchBoard({ agent: "reviewer", timeoutMs: Number.NaN }, cwd),
  ];
  for (const call of calls) {
    const error = await (async () => call())().catch((thrown) => thrown);
    expect([error instanceof library.WarlockError, error.code], String(call)).toEqual([true, null]);
  }
  expect(refusalOf(() => send(project, { to: "No Good" })).message).toMatch(/^Invalid recipient/);
  expect(project.tree()).toEqual(before);
});

test("a list with no room for warnings gives them to Node", () => {
  const project = projectWithBoard();
  project.write(`${BOARD}/items/0001-cut.json`, "{");
  const emitWarning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  expect(library.listBoardItems(project.path)).toEqual([]);
  expect(emitWarning.mock.calls).toEqual([[expect.stringContaining("0001-cut.json"), "BoardWarning"]]);
});

test("a message is formatted and parsed without a board", () => {
  const head = { from: "reviewer", to: "implementer", item: 1, subject: "Re: orders", at };
  const start = `---\nfrom: reviewer\nto: implementer\nitem: 1\nsubject: Re: orders\nat: ${at}\n---\n\n`;
  expect(library.formatBoardMessage(head, "", "approved")).toBe(`${start}VERDICT: APPROVED\n`);
  expect(library.formatBoardMessage(head, null)).toBe(start);
  const text = library.formatBoardMessage(head, "Wrap it. \n\n", "changes-requested");
  expect(text).toBe(`${start}Wrap it.\n\nVERDICT: CHANGES REQUESTED\n`);
  const saved = text.replace("at:", "colour: red\nat:").replaceAll("\n", "\r\n");
  expect(library.parseBoardMessage(saved)).toEqual({ ...head, body: "Wrap it.", verdict: "changes-requested" });
});

test("states and verdicts are told from other words", () => {
  expect(["todo", "Todo", "toString"].map(library.isBoardState)).toEqual([true, false, false]);
  expect(["approved", "todo"].map(library.isBoardVerdict)).toEqual([true, false]);
  expect(library.nextBoardStates("blocked")).toEqual(["todo", "in-progress"]);
});

test("a misspelt key is refused by name, and nothing is written", () => {
  const project = projectWithBoard();
  library.addBoardItem({ title: "Orders" }, project.path);
  const before = project.tree();
  for (const call of [
    (cwd) => library.addBoardItem({ title: "Bills", asignee: "worker" }, cwd),
    (cwd) => library.moveBoardItem(1, "blocked", { asignee: "worker" }, cwd),
    (cwd) => library.sendBoardMessage({ to: "ann", from: "bob", subject: "Hi", asignee: "worker" }, cwd),
    (cwd) => library.listBoardMessages("ann", { asignee: "worker" }, cwd),
  ])
    expect(() => call(project.path)).toThrow('unknown key "asignee"');
  expect(project.tree()).toEqual(before);
});

test("every unknown key is named, and a key that the input inherits counts", () => {
  const { path } = projectWithBoard();
  expect(() => library.addBoardItem({ titel: "Bills", bdy: "" }, path)).toThrow('unknown key "titel", "bdy"');
  const input = Object.assign(Object.create({ assignee: "worker" }), { title: "Bills", by: "human" });
  expect(library.addBoardItem(input, path).assignee).toBe("worker");
});

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import * as library from "../../src";
import { failing } from "../support/faults";
import { BOARD, type Project, projectWithBoard } from "../support/project";

const ITEM = `${BOARD}/items/0002-two.json`;
const MESSAGE = `${BOARD}/to-human/0002-two.md`;
const naming = (file) => expect.stringContaining(file);
const refusal = (file) => expect.objectContaining({ code: "WL7405", message: naming(file) });
const send = ({ path }: Project, subject) => library.sendBoardMessage({ to: "human", from: "agent", subject }, path);

const rewritten = (change) => (project, file) => project.write(file, change(project.read(file)));
const replaced = (make) => (project, file) => {
  project.remove(file);
  make(project.file(file));
};
const DAMAGE = {
  "is cut short": rewritten((text) => text.slice(0, 20)),
  "is empty": rewritten(() => ""),
  "holds conflict markers": rewritten((text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`),
  "is in Latin-1": rewritten((text) => Buffer.from(text.replace("Two", "Twé"), "latin1")),
  "is in UTF-16 with no mark": rewritten((text) => Buffer.from(text, "utf16le")),
  "is a folder": replaced(fs.mkdirSync),
  "is a named pipe": replaced((file) => execFileSync("mkfifo", [file])),
  "is a link to nothing": replaced((file) => fs.symlinkSync("gone", file)),
};

function boardOfThree() {
  const project = projectWithBoard();
  for (const title of ["One", "Two", "Three"]) {
    library.addBoardItem({ title }, project.path);
    send(project, title);
  }
  return project;
}

test.each([
  ["after.0", '"history"', '"after": [1e999], "history"'],
  ["history.0.earlier", '"from"', '"earlier": [], "from"'],
])("an item whose %s has the wrong kind of value is damaged", (place, found, wrong) => {
  const project = boardOfThree();
  project.write(ITEM, project.read(ITEM).replace(found, wrong));
  expect(() => library.readBoardItem(2, project.path)).toThrow(`invalid "${place}"`);
});

function expectOnlyNamedByDoctor(project: Project, file: string, before) {
  expect(library.examineBoard({ fix: true }, project.path)).toMatchObject({ problems: [{ file }], fixed: [] });
  expect(identityOf(project, file)).toEqual(before);
}

function identityOf(project: Project, file: string) {
  const { ino, size, mtimeMs } = fs.lstatSync(project.file(file));
  return { ino, size, mtimeMs };
}

describe.each(Object.entries(DAMAGE))("a file that %s", (_how, damage) => {
  test("as an item is named, hides no other, and is never overwritten", () => {
    const project = boardOfThree();
    damage(project, ITEM);
    const before = identityOf(project, ITEM);
    expect(library.readBoardStatus(project.path)).toMatchObject({
      items: [{ id: 1 }, { id: 3 }],
      warnings: [naming(ITEM)],
    });
    expect(() => library.readBoardItem(2, project.path)).toThrow(refusal(ITEM));
    expect(() => library.moveBoardItem(2, "blocked", { force: true }, project.path)).toThrow(refusal(ITEM));
    expect(library.addBoardItem({ title: "Two" }, project.path).id).toBe(4);
    expectOnlyNamedByDoctor(project, ITEM, before);
  });

  test("as a message is named, hides no other, and is never overwritten", async () => {
    const project = boardOfThree();
    damage(project, MESSAGE);
    const before = identityOf(project, MESSAGE);
    const { messages, warnings } = await library.watchBoard({ agent: "human", timeoutMs: 0 }, project.path);
    expect(messages.map(({ subject }) => subject).filter(Boolean)).toEqual(["One", "Three"]);
    expect(warnings).toEqual([naming(MESSAGE)]);
    expect(send(project, "Two").message.number).toBe(4);
    expectOnlyNamedByDoctor(project, MESSAGE, before);
  });
});

test.each(["", "two\n", "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> other\n", "-1\n"])(
  "a cursor that holds %j is named, stops no mail from arriving, and is never overwritten",
  async (text) => {
    const project = boardOfThree();
    const cursor = `${BOARD}/cursors/human`;
    project.write(cursor, text);
    const before = identityOf(project, cursor);
    expect(send(project, "Four")).toMatchObject({ message: { number: 4 }, warnings: [naming(cursor)] });
    expect(library.readBoardStatus(project.path)).toMatchObject({
      inboxes: [{ unread: 4 }],
      warnings: [naming(cursor)],
    });
    await expect(library.watchBoard({ agent: "human", timeoutMs: 0 }, project.path)).rejects.toEqual(refusal(cursor));
    expectOnlyNamedByDoctor(project, cursor, before);
  },
);

test("a message whose lines end in CR alone is delivered as text, with the cause", async () => {
  const project = boardOfThree();
  project.write(MESSAGE, project.read(MESSAGE).replaceAll("\n", "\r"));
  expect(await library.watchBoard({ agent: "human", timeoutMs: 0 }, project.path)).toMatchObject({
    messages: [{}, { body: naming("subject: Two") }, {}],
    warnings: [naming(`${MESSAGE} ends its lines with CR`)],
  });
});

test("a file in place of a folder is named, and not taken for an empty one", () => {
  const project = boardOfThree();
  project.remove(`${BOARD}/items`);
  project.write(`${BOARD}/items`, "mine");
  expect(library.readBoardStatus(project.path).warnings).toEqual([naming(`${BOARD}/items is a file`)]);
  expect(() => library.addBoardItem({ title: "Four" }, project.path)).toThrow(refusal(`${BOARD}/items is a file`));
  expect(project.read(`${BOARD}/items`)).toBe("mine");
});

test("an inbox that cannot be listed is named, and hides no other", () => {
  const project = boardOfThree();
  library.sendBoardMessage({ to: "agent", from: "human", subject: "Hello" }, project.path);
  const isThatInbox = ({ name, path }) => name === "list" && path.endsWith("to-human");
  expect(failing("EACCES", isThatInbox, () => library.readBoardInbox({ agent: "agent" }, project.path))).toMatchObject({
    unread: [{ subject: "Hello" }],
    warnings: [naming("to-human")],
  });
});

test("a message that cannot be read just now holds the cursor back, so that it comes later", async () => {
  const project = boardOfThree();
  const watch = () => library.watchBoard({ agent: "human", timeoutMs: 0 }, project.path);
  const isSecond = ({ name, path }) => name === "read" && path.endsWith("0002-two.md");
  expect(await failing("EIO", isSecond, watch)).toMatchObject({ messages: [{ number: 1 }], cursor: 1 });
  expect((await watch()).messages).toMatchObject([{ number: 2 }, { number: 3 }]);
});

test.each([
  ['{"schemaVersion": 2}', "schemaVersion 2"],
  ['{"schemaVer', "is not valid JSON"],
])("a board.json that holds %s is refused by name, and nothing changes", (text, cause) => {
  const project = boardOfThree();
  project.write(`${BOARD}/board.json`, text);
  const before = project.tree();
  for (const command of ["init", "status", "add More", "send human Hi", "watch human", "doctor --fix"]) {
    const { exit, stderr } = project.run(command.split(" "), { as: "agent" });
    expect(exit, command).toBe(1);
    for (const part of ["WL7405", `${BOARD}/board.json`, cause]) expect(stderr, command).toContain(part);
  }
  expect(project.tree()).toEqual(before);
});

import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import * as library from "../../../src";
import { failing, isLink, isWrite, killedAfterLink, pausedAt } from "../../support/faults";
import { BOARD, projectWithBoard } from "../../support/project";
import { add, block, ITEM, isRename, refusal, send, skipSleeps, subjects, titles } from "../steps";

describe("a sweep beside a paused writer", () => {
  test("spares its staged files however old they are, while it can still win", () => {
    const project = projectWithBoard();
    killedAfterLink(() => send(project, "First"));
    const staging = project.file(`${BOARD}/.journal/staging`);
    const slow = ["2-slow", "2-slow-0"];
    for (const name of slow) {
      fs.writeFileSync(`${staging}/${name}`, "");
      fs.utimesSync(`${staging}/${name}`, 0, 0);
    }
    expect(subjects(project)).toEqual(["First"]);
    expect(fs.readdirSync(staging).sort()).toEqual(slow);
  });

  test.each([
    ["another transaction", (project) => add(project)],
    ["doctor --fix", (project) => library.examineBoard({ fix: true }, project.path)],
  ])("by %s makes it start again, and its message arrives once", (_who, sweep) => {
    const project = projectWithBoard();
    const meanwhile = () => {
      sweep(project);
      expect(fs.readdirSync(project.file(`${BOARD}/.journal/staging`))).toEqual([]);
    };
    pausedAt(isLink, meanwhile, () => send(project));
    expect(subjects(project)).toEqual(["Hello"]);
  });
});

test("a target folder that is removed just before the rename is made again", () => {
  const project = projectWithBoard();
  const removeInbox = () => project.remove(`${BOARD}/to-human`);
  pausedAt(isRename, removeInbox, () => send(project));
  expect(project.read(`${BOARD}/to-human/0001-hello.md`)).toContain("subject: Hello");
});

describe("an unwritable target", () => {
  const isInInbox = (operation) =>
    (isWrite(operation) || operation.name === "checkWritable") &&
    [operation.path, isRename(operation) ? operation.detail : ""].some((file) => file.includes("/to-human"));

  test("is refused before it lands, and stops no other change", () => {
    const project = projectWithBoard();
    send(project, "First");
    failing("EACCES", isInInbox, () => {
      expect(() => send(project)).toThrow(refusal("WL7406", "Nothing was changed"));
      add(project);
    });
    expect([subjects(project), titles(project)]).toEqual([["First"], ["Orders"]]);
  });

  test("after it has landed is a success with a warning; readers see the change, and writers wait for the cure", () => {
    const project = projectWithBoard();
    const isLate = (operation) => isRename(operation) && isInInbox(operation);
    failing("EACCES", isLate, () => {
      expect(send(project).warnings).toEqual([expect.stringContaining("The change landed")]);
      expect(project.exists(`${BOARD}/to-human/0001-hello.md`)).toBe(false);
      expect(library.readBoardInbox({ agent: "human" }, project.path)).toMatchObject({
        unread: [{ subject: "Hello" }],
        warnings: [expect.stringContaining("could not be finished")],
      });
      expect(() => add(project)).toThrow(refusal("WL7406", project.file(BOARD)));
    });
    add(project);
    expect(project.exists(`${BOARD}/to-human/0001-hello.md`)).toBe(true);
  });
});

describe("a hand edit", () => {
  test.each([
    ["after a crash", (project, edit) => [killedAfterLink(() => block(project)), edit()]],
    [
      "while a command is at work",
      (project, edit) => pausedAt(isLink, edit, () => library.editBoardItem(1, { title: "Bills" }, project.path)),
    ],
  ])("made %s is kept as a .conflict file, and reported", (_when, disturb) => {
    const project = projectWithBoard();
    add(project);
    const edited = project.read(ITEM).replace("Orders", "Orders, by hand");
    disturb(project, () => project.write(ITEM, edited));
    expect(library.readBoardStatus(project.path)).toMatchObject({
      items: [{ history: [{}, {}] }],
      warnings: [expect.stringContaining(`${ITEM}.conflict`)],
    });
    expect(project.read(`${ITEM}.conflict`)).toBe(edited);
  });

  test("does not replace an earlier one that was kept", () => {
    const project = projectWithBoard();
    add(project);
    project.write(`${ITEM}.conflict`, "earlier");
    killedAfterLink(() => block(project));
    project.write(ITEM, "later");
    titles(project);
    expect([project.read(`${ITEM}.conflict`), project.read(`${ITEM}.2.conflict`)]).toEqual(["earlier", "later"]);
  });
});

test("a cursor keeps the higher number when a slower process raises it to a lower one", () => {
  const project = projectWithBoard();
  const raise = (number) => () => library.writeBoardCursor("human", number, project.path);
  expect(pausedAt(isLink, raise(5), raise(3))).toBe(5);
  expect(project.read(`${BOARD}/cursors/human`)).toBe("5\n");
});

test("the highest cursor that can be written can be read back", () => {
  const { path } = projectWithBoard();
  library.writeBoardCursor("human", Number.MAX_SAFE_INTEGER, path);
  expect(library.readBoardCursor("human", path)).toBe(Number.MAX_SAFE_INTEGER);
});

test.each(["EPERM", "EBUSY"])("a passing %s on rename, as Windows gives, is retried", (code) => {
  const project = projectWithBoard();
  let refusals = 0;
  const result = failing(
    code,
    (operation) => isRename(operation) && refusals++ < 4,
    () => send(project),
  );
  expect(result.warnings).toBeUndefined();
  expect(project.exists(`${BOARD}/to-human/0001-hello.md`)).toBe(true);
});

test("a lasting EBUSY on rename is a success with a warning, and the next command finishes it", () => {
  const project = projectWithBoard();
  skipSleeps();
  expect(failing("EBUSY", isRename, () => send(project)).warnings).toEqual([expect.stringContaining("EBUSY")]);
  expect(subjects(project)).toEqual(["Hello"]);
});

test("a file system without hard links is refused by name", () => {
  const project = projectWithBoard();
  const files = () => Object.keys(project.tree()).filter((file) => !file.includes(".journal/time"));
  const before = files();
  expect(() => failing("ENOTSUP", isLink, () => send(project))).toThrow(refusal("WL7406", "needs hard links"));
  expect(files()).toEqual(before);
});

test.each([
  ["linux", "files and folders", [true, true]],
  ["win32", "only files, since it cannot open a folder", [true, false]],
])("on %s the store syncs %s", (platform, _what, expected) => {
  const project = projectWithBoard();
  const synced: fs.Stats[] = [];
  const spies = [
    vi.spyOn(process, "platform", "get").mockReturnValue(platform),
    vi.spyOn(fs, "fsyncSync").mockImplementation((file) => void synced.push(fs.fstatSync(file))),
  ];
  send(project);
  for (const spy of spies) spy.mockRestore();
  expect([synced.some((entry) => entry.isFile()), synced.some((entry) => entry.isDirectory())]).toEqual(expected);
});

describe("a command that reads one file before other transactions and one after", () => {
  const isReading = (file) => (operation) => operation.name === "read" && operation.path.includes(file);

  test("gives no refusal that was never true", () => {
    const { path } = projectWithBoard();
    library.addBoardItem({ title: "First" }, path);
    library.addBoardItem({ title: "Second", after: [1] }, path);
    for (const state of ["in-progress", "ready-for-review", "approved"] as const)
      library.moveBoardItem(1, state, {}, path);
    const meanwhile = () => {
      library.editBoardItem(2, { after: null }, path);
      library.moveBoardItem(1, "in-progress", {}, path);
    };
    const start = () => library.moveBoardItem(2, "in-progress", {}, path);
    expect(pausedAt(isReading("0001-first"), meanwhile, start).state).toBe("in-progress");
  });

  test("does not say that there is nothing to take when there always was", () => {
    const project = projectWithBoard();
    for (const title of ["First", "Second"]) add(project, title);
    block(project);
    const meanwhile = () => {
      library.moveBoardItem(1, "todo", {}, project.path);
      library.moveBoardItem(2, "blocked", {}, project.path);
    };
    const take = () => library.takeBoardItem({ by: "agent" }, project.path);
    expect(pausedAt(isReading("0002-second"), meanwhile, take).id).toBe(1);
  });
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as library from "../../src";
import { openBoard } from "../../src/store/board";
import { commit } from "../../src/store/commit";
import { sleep } from "../../src/store/sleep";
import {
  failing,
  intercepting,
  isCommit,
  isWrite,
  killedAfterCommit,
  killedAt,
  pausedAt,
  systemError,
} from "../support/faults";
import { BOARD, type Project, projectWithBoard, ROOT } from "../support/project";

const ITEM = `${BOARD}/items/0001-orders.json`;
const isRename = ({ name }) => name === "rename";
const add = (project: Project, title = "Orders") => library.addBoardItem({ title }, project.path);
const send = (project: Project, subject = "Hello") =>
  library.sendBoardMessage({ to: "human", from: "agent", subject }, project.path);
const block = (project: Project) => library.moveBoardItem(1, "blocked", {}, project.path);
const subjects = (project: Project) =>
  library.listBoardMessages("human", {}, project.path).map(({ subject }) => subject);
const titles = (project: Project) => library.readBoardStatus(project.path).items.map(({ title }) => title);
const refusal = (code, text = "") => expect.objectContaining({ code, message: expect.stringContaining(text) });

/** Sleeping moves the clock on at once. */
function skipSleeps() {
  vi.useFakeTimers({ toFake: ["Date"] });
  const waiting = vi.spyOn(Atomics, "wait").mockImplementation((_array, _index, _value, ms) => {
    vi.advanceTimersByTime(Math.ceil(ms));
    return "timed-out";
  });
  onTestFinished(() => {
    waiting.mockRestore();
    vi.useRealTimers();
  });
}

describe("a sweep beside a paused writer", () => {
  test("spares its staged files however old they are, while it can still win", () => {
    const project = projectWithBoard();
    killedAfterCommit(() => send(project, "First"));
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
    ["another commit", (project) => add(project)],
    ["doctor --fix", (project) => library.examineBoard({ fix: true }, project.path)],
  ])("by %s makes it start again, and its message arrives once", (_who, sweep) => {
    const project = projectWithBoard();
    const meanwhile = () => {
      sweep(project);
      expect(fs.readdirSync(project.file(`${BOARD}/.journal/staging`))).toEqual([]);
    };
    pausedAt(isCommit, meanwhile, () => send(project));
    expect(subjects(project)).toEqual(["Hello"]);
  });
});

test("a target folder that is removed just before the rename is made again", () => {
  const project = projectWithBoard();
  const removeInbox = () => project.remove(`${BOARD}/to-human`);
  pausedAt(isRename, removeInbox, () => send(project));
  expect(project.read(`${BOARD}/to-human/0001-hello.md`)).toContain("subject: Hello");
});

describe("a slow writer", () => {
  test("wins beside two quick ones that never rest", async () => {
    const project = projectWithBoard();
    const quick = `for (;;) require(process.argv[1]).writeBoardCursor(process.argv[2], Date.now() * 1000 + (globalThis.n = (globalThis.n | 0) + 1))`;
    const rivals = ["a", "b"].map((name) => startScript(project, quick, name));
    await vi.waitUntil(() => project.exists(`${BOARD}/cursors/a`) && project.exists(`${BOARD}/cursors/b`), 60_000);
    let attempts = 0;
    commit(openBoard({ cwd: project.path }), (change) => {
      attempts++;
      // Far longer than a quick writer's whole commit, and than the shortest turn.
      sleep(250);
      change.write("cursors/slow", "1\n");
    });
    expect(rivals.map(({ exitCode }) => exitCode)).toEqual([null, null]);
    await Promise.all(rivals.map(stop));
    expect(project.read(`${BOARD}/cursors/slow`)).toBe("1\n");
    expect(attempts).toBeGreaterThan(1);
  });

  test("with a 10 MB body stages it only until it has its turn", () => {
    const project = projectWithBoard();
    const turns = project.file(`${BOARD}/.journal/turns`);
    let stagings = 0;
    const beatUnlessClaimed = (operation, perform) => {
      if (operation.detail?.length > 10_000_000) stagings++;
      if (isCommit(operation) && !(fs.existsSync(turns) && fs.readdirSync(turns).length > 0)) add(project);
      return perform();
    };
    const message = { to: "human", from: "agent", subject: "Large", body: "x".repeat(10_000_000) };
    intercepting(beatUnlessClaimed, () => library.sendBoardMessage(message, project.path));
    expect(stagings).toBe(4);
    expect(subjects(project)).toEqual(["Large"]);
    expect(fs.readdirSync(turns)).toEqual([]);
  });

  test("that loses for 30 s gets WL7406, and is told that nothing landed", () => {
    const project = projectWithBoard();
    skipSleeps();
    const started = Date.now();
    const alwaysLose = (operation, perform) => {
      if (!isCommit(operation)) return perform();
      vi.advanceTimersByTime(1000);
      throw systemError("EEXIST", operation);
    };
    expect(() => intercepting(alwaysLose, () => send(project))).toThrow(refusal("WL7406", "30 s. Nothing was changed"));
    expect(Date.now() - started).toBeGreaterThanOrEqual(30_000);
    expect(subjects(project)).toEqual([]);
  });

  test.each([
    ["lapses", 2_000, 2_000],
    ["is ignored, if a wrong clock dated it far ahead", 3_600_000, 0],
  ])("that died leaves a marker that %s", (_how, aheadMs, waitMs) => {
    const project = projectWithBoard();
    skipSleeps();
    const started = Date.now();
    const marker = `${BOARD}/.journal/turns/${started - 1}-dead`;
    project.write(marker, "");
    fs.utimesSync(project.file(marker), 0, (started + aheadMs) / 1000);
    send(project);
    expect(Math.abs(Date.now() - started - waitMs)).toBeLessThan(50);
  });
});

describe("an unwritable target", () => {
  const isInInbox = (operation) =>
    (isWrite(operation) || operation.name === "checkWritable") &&
    [operation.path, isRename(operation) ? operation.detail : ""].some((file) => file.includes("/to-human"));

  test("is refused before the commit, and stops no other change", () => {
    const project = projectWithBoard();
    send(project, "First");
    failing("EACCES", isInInbox, () => {
      expect(() => send(project)).toThrow(refusal("WL7406", "Nothing was changed"));
      add(project);
    });
    expect([subjects(project), titles(project)]).toEqual([["First"], ["Orders"]]);
  });

  test("after the commit is a success with a warning; readers see the change, and writers wait for the cure", () => {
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
    ["after a crash", (project, edit) => [killedAfterCommit(() => block(project)), edit()]],
    [
      "while a command is at work",
      (project, edit) => pausedAt(isCommit, edit, () => library.editBoardItem(1, { title: "Bills" }, project.path)),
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
    killedAfterCommit(() => block(project));
    project.write(ITEM, "later");
    titles(project);
    expect([project.read(`${ITEM}.conflict`), project.read(`${ITEM}.2.conflict`)]).toEqual(["earlier", "later"]);
  });
});

describe("nothing outside the board is touched", () => {
  const outside = (project: Project) => Object.entries(project.tree()).filter(([name]) => !name.startsWith(".warlock"));

  test.each(["../../stolen", "items/../../../stolen", "items\\..\\..\\stolen", "..", ".journal/9", "link/stolen"])(
    "by a manifest that names %s",
    (final) => {
      const project = projectWithBoard();
      fs.symlinkSync(project.path, project.file(`${BOARD}/link`));
      project.write(`${BOARD}/.journal/staging/1-a`, "text");
      const before = outside(project);
      for (const manifest of [
        { files: [{ staged: "1-a", final, replaces: null }], reservations: [] },
        { files: [], reservations: [final] },
      ]) {
        project.write(`${BOARD}/.journal/1`, JSON.stringify(manifest));
        expect(() => add(project)).toThrow(refusal("WL7405"));
      }
      project.remove(`${BOARD}/link`);
      expect(project.exists("stolen")).toBe(false);
      expect(outside(project)).toEqual(before);
    },
  );

  test.each([".journal", ".journal/staging", "items"])("through a link in place of %s", (folder) => {
    const project = projectWithBoard();
    for (const name of ["notes/1-plan.txt", "notes/staging/1-plan.txt"]) project.write(name, "mine");
    project.remove(`${BOARD}/${folder}`);
    fs.symlinkSync(project.file("notes"), project.file(`${BOARD}/${folder}`));
    const before = outside(project);
    expect(() => add(project)).toThrow(refusal("WL7405", `${BOARD}/${folder} is a link`));
    expect(library.examineBoard({ fix: true }, project.path).problems).toContainEqual(
      expect.objectContaining({ file: `${BOARD}/${folder}` }),
    );
    expect(outside(project)).toEqual(before);
  });
});

describe("the journal", () => {
  test("with a slot deleted never lets a writer commit into the hole", () => {
    for (let hole = 1; hole < 12; hole++) {
      const project = projectWithBoard();
      for (let slot = 1; slot <= 12; slot++) project.write(`${BOARD}/.journal/${slot}`, "");
      project.remove(`${BOARD}/.journal/${hole}`);
      try {
        add(project);
        expect(project.exists(`${BOARD}/.journal/13`)).toBe(true);
      } catch (error) {
        expect(error).toEqual(refusal("WL7405", `.journal/${hole} is missing`));
      }
      expect(project.exists(`${BOARD}/.journal/${hole}`)).toBe(false);
    }
  });

  test("does not let a paused writer win a slot that was taken and then deleted", () => {
    const project = projectWithBoard();
    add(project);
    add(project, "Filler");
    const meanwhile = () => {
      for (const text of ["one", "two"]) library.commentOnBoardItem(1, text, {}, project.path);
      project.remove(`${BOARD}/.journal/3`);
    };
    pausedAt(isWrite, meanwhile, () => block(project));
    expect(library.readBoardItem(1, project.path).history.map(({ note, to }) => note ?? to)).toEqual([
      "todo",
      "one",
      "two",
      "blocked",
    ]);
  });

  test("may be deleted whole while no command runs", () => {
    const project = projectWithBoard();
    send(project, "First");
    project.remove(`${BOARD}/.journal`);
    expect(send(project, "Second").message.number).toBe(2);
    expect(subjects(project)).toEqual(["First", "Second"]);
  });

  test("finishes a change to a file at the top of the board", () => {
    const project = projectWithBoard();
    killedAfterCommit(() => commit(openBoard({ cwd: project.path }), (change) => change.write("notes.txt", "kept")));
    add(project);
    expect(project.read(`${BOARD}/notes.txt`)).toBe("kept");
  });

  test("is cleared of a killed writer's staged files by the next commit", () => {
    const project = projectWithBoard();
    killedAt(isCommit, () => send(project));
    add(project);
    expect(fs.readdirSync(project.file(`${BOARD}/.journal/staging`))).toEqual([]);
  });
});

test("a cursor keeps the higher number when a slower process raises it to a lower one", () => {
  const project = projectWithBoard();
  const raise = (number) => () => library.writeBoardCursor("human", number, project.path);
  expect(pausedAt(isCommit, raise(5), raise(3))).toBe(5);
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
  const before = project.tree();
  expect(() => failing("ENOTSUP", isCommit, () => send(project))).toThrow(refusal("WL7406", "needs hard links"));
  expect(project.tree()).toEqual(before);
});

function startScript(project: Project, script: string, ...args: string[]) {
  const child = spawn(process.execPath, ["-e", script, ROOT, ...args], { cwd: project.path, stdio: "inherit" });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

function stop(child) {
  child.kill("SIGKILL");
  return once(child, "exit");
}

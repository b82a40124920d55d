import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as library from "../../../src";
import { failing, isLink, killedAfterLink, killedAt, pausedAt } from "../../support/faults";
import { followGuide } from "../../support/guide";
import { BOARD, emptyProject, type Project, projectWithBoard, ROOT, repositoryWithBoard } from "../../support/project";

const ITEM = `${BOARD}/items/0001-orders.json`;
const CURSOR = `${BOARD}/cursors/human`;
const HEALTHY = { problems: [], fixed: [] };
const examine = ({ path }: Project, fix = false) => library.examineBoard({ fix }, path);
const send = ({ path }: Project, subject = "Hello") =>
  library.sendBoardMessage({ to: "human", from: "agent", subject }, path).message;
const problem = (file, what, remedy = "") => ({
  file: expect.stringContaining(file),
  problem: expect.stringContaining(what),
  remedy: expect.stringContaining(remedy),
});

function usedProject(project = projectWithBoard()) {
  library.addBoardItem({ title: "Orders" }, project.path);
  send(project);
  library.writeBoardCursor("human", 1, project.path);
  return project;
}

test("the command exits 0 on a healthy board, else 1 with WL7405, each file and its remedy", () => {
  const project = usedProject();
  expect(project.run(["doctor"])).toEqual({ exit: 0, stdout: "The board is healthy.\n", stderr: "" });
  project.write(CURSOR, "9\n");
  const { exit, stderr } = project.run(["doctor"]);
  expect(exit).toBe(1);
  expect(stderr).toContain(`WL7405: The board has 1 problem.\n${CURSOR} is at 9, past the end of its inbox.\n  Run`);
  expect(project.json(["doctor"])).toMatchObject({ exit: 1, code: "WL7405", problems: [{ file: CURSOR }] });
  expect(project.json(["doctor", "--fix"])).toMatchObject({ exit: 0, problems: [], fixed: [{ file: CURSOR }] });
  expect(emptyProject().json(["doctor"])).toMatchObject({ exit: 1, code: "WL7401" });
});

describe("what needs a person is reported, and --fix leaves it alone", () => {
  const copy = (from, to) => (project) => project.write(to, project.read(from));
  const withKeys = (keys) => (project) =>
    project.write(ITEM, JSON.stringify({ ...JSON.parse(project.read(ITEM)), ...keys }));
  test.each([
    [
      "an item named without its dash",
      copy(ITEM, `${BOARD}/items/0002_x.json`),
      problem("0002_x.json", "not named", "0002-note.json"),
    ],
    [
      "two items with one id",
      copy(ITEM, `${BOARD}/items/0001-other.json`),
      problem("0001-other", "same number", "0002"),
    ],
    [
      "two messages with one number",
      copy(`${BOARD}/to-human/0001-hello.md`, `${BOARD}/to-human/0001-other.md`),
      problem("0001-other.md", "same number", "git merge"),
    ],
    [
      "an id that is not its file's",
      copy(ITEM, `${BOARD}/items/0007-x.json`),
      problem("0007-x.json", "holds the id 1"),
    ],
    [
      "an unknown state",
      (project) => project.write(ITEM, project.read(ITEM).replace('"todo"', '"done"')),
      problem(ITEM, 'invalid "state"', "editor"),
    ],
    ["a kept hand edit", copy(ITEM, `${ITEM}.conflict`), problem(`${ITEM}.conflict`, "hand edit", "delete it")],
    [
      "a damaged run event",
      (project) => project.write(`${BOARD}/runs/1/events/0001-start.json`, "{"),
      problem("0001-start.json", "not valid JSON"),
    ],
    ["a damaged run", (project) => project.write(`${BOARD}/runs/1/run.json`, "{}"), problem("run.json", "invalid")],
    [
      "an item that waits for a deleted one",
      withKeys({ after: [7] }),
      problem(ITEM, "#7, which is gone", "board edit 1"),
    ],
    ["an item that waits for itself", withKeys({ after: [1] }), problem(ITEM, "waits for itself", "--clear after")],
    [
      "an assignee that no agent can be",
      withKeys({ assignee: "Front End" }),
      problem(ITEM, '"Front End"', "--assignee"),
    ],
    [
      "an item whose run is gone",
      withKeys({ run: { flow: "do", step: "implement", status: "agent" } }),
      problem(ITEM, "the run is gone", 'delete the "run" key'),
    ],
    [
      "a damaged manifest",
      (project) => {
        killedAfterLink(() => send(project, "Staged"));
        project.write(`${BOARD}/.journal/4`, '{"files": [');
      },
      problem(".journal/4", "not valid JSON", ".journal/staging/"),
    ],
    [
      "a second board in a subfolder",
      copy(`${BOARD}/board.json`, `packages/api/${BOARD}/board.json`),
      problem(`packages/api/${BOARD}`, "second board", "WARLOCK_BOARD_ROOT"),
    ],
  ])("%s", (_what, spoil, expected) => {
    const project = usedProject();
    spoil(project);
    const before = project.tree();
    expect(examine(project, true)).toEqual({ problems: [expected], fixed: [] });
    expect(project.tree()).toEqual(before);
  });
});

describe("what loses nothing is repaired, but only with --fix", () => {
  test.each([
    ["a cursor past the end", (project) => project.write(CURSOR, "9\n"), [problem(CURSOR, "past the end")], 10],
    [
      "a hole in the journal",
      (project) => project.remove(`${BOARD}/.journal/2`),
      [problem(".journal/2", "missing")],
      2,
    ],
    [
      "a killed command's staged files",
      (project) => killedAt(isLink, () => send(project, "Never sent")),
      Array(2).fill(problem(".journal/staging/4-", "stopped before its change landed")),
      2,
    ],
    [
      "a hole that stands in the way of a cursor's repair",
      (project) => [project.write(CURSOR, "9\n"), project.remove(`${BOARD}/.journal/2`)],
      [problem(".journal/2", "missing"), problem(CURSOR, "past the end")],
      10,
    ],
  ])("%s", async (_what, spoil, expected, nextNumber) => {
    const project = usedProject();
    spoil(project);
    const before = project.tree();
    expect(examine(project)).toEqual({ problems: expected, fixed: [] });
    expect(project.tree()).toEqual(before);
    expect(examine(project, true)).toEqual({ problems: [], fixed: expected });
    send(project, "Next");
    const { messages } = await library.watchBoard({ agent: "human", timeoutMs: 0 }, project.path);
    // A cursor past the end says nothing of what was read, so that mail comes again.
    const again = nextNumber === 10 ? [{ number: 1 }] : [];
    expect(messages).toMatchObject([...again, { number: nextNumber, subject: "Next" }]);
  });
});

test("a second board in a worktree is reported, but a worktree's copy of a tracked board is not", () => {
  const project = usedProject(repositoryWithBoard());
  project.git("worktree", "add", "../stray");
  project.write(`../stray/${BOARD}/board.json`, '{"schemaVersion": 1, "createdAt": "2020-01-01T00:00:00.000Z"}');
  library.trackBoard(project.path);
  project.commitAll();
  project.git("worktree", "add", "../copy");
  expect(examine(project).problems).toEqual([problem(`../stray/${BOARD}`, "second board")]);
  expect(examine(project.in("../copy")).problems).toEqual([problem(`../stray/${BOARD}`, "second board")]);
});

test("on an older branch of a tracked board, --fix leaves the way back open, and no number is taken twice", () => {
  const project = usedProject(repositoryWithBoard());
  library.trackBoard(project.path);
  project.commitAll();
  project.git("branch", "older");
  library.writeBoardCursor("human", send(project, "Newer").number, project.path);
  project.commitAll();
  project.git("checkout", "older");
  const report = examine(project, true);
  project.git("checkout", "main");
  expect([report, library.readBoardCursor("human", project.path)]).toEqual([HEALTHY, 2]);
  project.git("checkout", "older");
  expect(send(project).number).toBe(3);
});

test("a board in another repository below the project is no second board", () => {
  const project = projectWithBoard();
  const nested = project.in("vendor/library");
  nested.git("init");
  library.initBoard(nested.path);
  expect(examine(project)).toEqual(HEALTHY);
});

test("a folder that cannot be written is reported, with the path to allow", () => {
  const project = usedProject();
  const isInbox = ({ name, path }) => name === "checkWritable" && path.endsWith("to-human");
  expect(failing("EACCES", isInbox, () => examine(project)).problems).toEqual([
    problem("to-human", "cannot be written (EACCES)", project.file(`${BOARD}/to-human`)),
  ]);
});

test.each([
  ["EPERM", isLink, "without hard links"],
  ["ENOSPC", ({ name }) => name === "createExclusively", "cannot be written (ENOSPC)"],
])("a disk on which no change can land is reported (%s)", (code, matches, what) => {
  const project = usedProject();
  expect(failing(code, matches, () => examine(project)).problems).toEqual([problem(BOARD, what)]);
});

describe("a live run", () => {
  function withLiveRun() {
    const project = emptyProject();
    fs.cpSync(`${ROOT}/test/fixtures/schema-1/board`, project.file(BOARD), { recursive: true });
    return project;
  }

  test("whose item was deleted is reported", () => {
    const project = withLiveRun();
    project.remove(`${BOARD}/items/0003-totals.json`);
    expect(examine(project).problems).toEqual([problem("runs/3/run.json", "item is gone", "board run reset 3")]);
  });

  test("that lacks a setting which its gates need is reported", () => {
    const project = withLiveRun();
    const file = `${BOARD}/runs/3/run.json`;
    project.write(file, project.read(file).replace('"limits"', '"limit"'));
    expect(examine(project).problems).toEqual([problem(file, "settings.limits")]);
  });

  test("that the list of live runs leaves out is put back on it", () => {
    const project = withLiveRun();
    project.write(`${BOARD}/runs/live`, "");
    expect(examine(project, true)).toEqual({ problems: [], fixed: [problem("runs/3/run.json", "leaves out")] });
    expect(project.read(`${BOARD}/runs/live`)).toBe("3\n");
  });
});

test("a folder that cannot be watched is reported", () => {
  const watch = vi.spyOn(fs, "watch").mockImplementation(() => {
    throw new Error("ENOSPC: System limit for number of file watchers reached");
  });
  onTestFinished(() => watch.mockRestore());
  expect(examine(usedProject()).problems).toEqual([problem(BOARD, "cannot be watched (ENOSPC", "polling")]);
});

test("a change that has landed but cannot be finished is reported, and --fix keeps its staged files", () => {
  const project = usedProject();
  killedAfterLink(() => send(project, "Second"));
  const report = failing(
    "EIO",
    ({ name }) => name === "rename",
    () => examine(project, true),
  );
  expect(report).toEqual({ problems: [problem(".journal/4", "cannot be finished: EIO")], fixed: [] });
  expect(examine(project)).toEqual(HEALTHY);
  expect(project.exists(`${BOARD}/to-human/0002-second.md`)).toBe(true);
});

test("mail that is sent and read while doctor runs is no cursor past the end", () => {
  const project = usedProject();
  const meanwhile = () => library.writeBoardCursor("human", send(project).number, project.path);
  const isCursorRead = ({ name, path }) => name === "read" && path.endsWith("cursors/human");
  expect(pausedAt(isCursorRead, meanwhile, () => examine(project))).toEqual(HEALTHY);
});

test("the manual's repair works as written", () => {
  expect(followGuide(emptyProject(), "docs/guarantees.md")).toMatch(/past the end\.\nFixed: .*\nThe board is healthy/);
});

test("a sent message that was deleted from the staging folder is reported as lost", () => {
  const project = usedProject();
  killedAfterLink(() => send(project, "Gone"));
  project.remove(`${BOARD}/.journal/staging`);
  expect(project.json(["status"]).warnings).toEqual([expect.stringContaining("0002-gone.md is lost")]);
});

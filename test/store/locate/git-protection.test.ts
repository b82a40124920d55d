import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { examineBoard, initBoard, listBoardItems, readBoardCursor, trackBoard, writeBoardCursor } from "../../../src";
import { failing, isWrite } from "../../support/faults";
import { BOARD, emptyProject, type Project, repositoryWithBoard } from "../../support/project";
import { add, send, subjects, titles } from "../steps";

/** Some of these commands are meant to fail. */
const shell = ({ path }: Project, script: string) => spawnSync("sh", ["-c", script], { cwd: path });
const everCommitted = (project: Project) => project.git("log", "--all", "--name-only", "--format=");

/** Its branch `older` has never heard of the board. */
function repository() {
  const project = emptyProject();
  project.git("init", "-b", "main");
  project.write(".gitignore", "dist\n");
  project.commitAll();
  project.git("branch", "older");
  return project;
}

function use(project: Project) {
  initBoard(project.path);
  add(project);
  send(project);
  return project;
}

/** As the first release left a board: with nothing but the line in `.gitignore`. */
function unprotect(project: Project) {
  project.remove(`${BOARD}/.git`);
  project.write(".git/info/exclude", "# mine\n*.log");
  return project;
}

function expectSafeFrom(project: Project, script: string) {
  shell(project, script);
  expect([titles(project), subjects(project)]).toEqual([["Orders"], ["Hello"]]);
  expect(everCommitted(project)).not.toContain(".warlock");
}

const WORST = "git reset --hard; git checkout older; git add -A; git commit -m all; git clean -fdx";

test.each([
  "git reset --hard; git clean -fd",
  "git clean -fdx",
  "git clean -fdX",
  "git clean -fdx .warlock",
  `git clean -fdx ${BOARD}/items`,
  "git stash -u",
  "git stash --all",
  "git checkout .; git add -A; git commit -m all",
  "git commit -am ignore; git checkout older; git add -A; git commit -m all; git checkout main",
  "git add -f .; git commit -m all",
  "git switch --orphan pages; git add -A; git commit -m all",
  "git sparse-checkout set src",
  `cd ${BOARD}; git clean -fdx; git stash -u`,
  `cd ${BOARD}/items; git clean -fdx`,
])("a default board survives `%s`, and enters no commit", (script) => {
  expectSafeFrom(use(repository()), script);
});

test("on a branch without the .gitignore line, git works as if there were no board", () => {
  const project = use(repository());
  project.git("reset", "--hard");
  expect(project.git("status", "--porcelain")).toBe("");
  project.write("code.txt", "");
  project.commitAll();
  expect(project.git("ls-files")).toBe(".gitignore\ncode.txt");
});

test.each(["app", "my [app]*", "café"])("so does a board in the subfolder %s", (folder) => {
  const project = repository();
  const app = use(project.in(folder));
  app.remove(".gitignore");
  expect(project.git("status", "--porcelain")).toBe("");
  expectSafeFrom(app, WORST);
});

test("a board made before `git init` is safe from the start", () => {
  const project = use(emptyProject());
  expectSafeFrom(project, "git init; git commit --allow-empty -m start; git clean -fdx");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("an older board is protected by the first command that reads it, from any worktree", () => {
  const project = unprotect(use(repository()));
  project.git("worktree", "add", "../linked");
  listBoardItems(project.file("../linked"));
  expect(project.read(".git/info/exclude")).toMatch(/^# mine\n\*\.log\n#.*\n\/\.warlock\/board\n$/);
  expectSafeFrom(project, WORST);
});

test("an older board that cannot be written is read without a word, and doctor names what a sandbox left undone", () => {
  const project = unprotect(use(repository()));
  expect(failing("EROFS", isWrite, () => titles(project))).toEqual(["Orders"]);
  const writesToGit = (operation) => isWrite(operation) && operation.path.startsWith(project.file(".git/"));
  expect(failing("EROFS", writesToGit, () => examineBoard({}, project.path)).problems).toMatchObject([
    { file: BOARD, problem: expect.stringContaining("not fully protected") },
  ]);
  expect(examineBoard({}, project.path).problems).toEqual([]);
});

test.each([BOARD, `${BOARD}/items`, `${BOARD}/.git`])("a command in %s finds the board", (folder) => {
  expect(titles(use(repository()).in(folder))).toEqual(["Orders"]);
});

test("a board that someone commits by hand stays in their commits, and doctor offers --track", () => {
  const project = unprotect(use(repository()));
  project.write(".gitignore", ".journal\n");
  project.commitAll();
  add(project, "Second");
  expect(project.git("status", "--porcelain")).toContain("0002-second.json");
  expect(examineBoard({}, project.path).problems).toMatchObject([{ remedy: expect.stringContaining("init --track") }]);
});

test("a real repository in the board folder is left as it is", () => {
  const project = unprotect(use(repository()));
  const board = project.in(BOARD);
  board.git("init", "-b", "notes");
  const commit = board.commitAll();
  titles(project);
  trackBoard(project.path);
  expect([board.git("rev-parse", "HEAD"), board.git("status", "--porcelain", "items")]).toEqual([commit, ""]);
});

describe("init --track", () => {
  function tracked() {
    const project = use(repository());
    writeBoardCursor("human", 1, project.path);
    project.write(`${BOARD}/runs/1/.local/check.log`, "secret");
    trackBoard(project.path);
    project.commitAll();
    return project;
  }

  test("lets the board into commits", () => {
    const project = tracked();
    expect(project.exists(`${BOARD}/.git`)).toBe(false);
    expect(project.git("ls-files")).toContain(`${BOARD}/items/0001-orders.json`);
  });

  test("gives none of its numbers again on a board that `init` makes on a branch without it", () => {
    const project = repositoryWithBoard();
    project.commitAll();
    project.git("branch", "before-tracking");
    const send = () => project.json(["send", "human", "News", "--from", "worker"]).message.number;
    expect([project.json(["add", "Orders"]).item.id, send()]).toEqual([1, 1]);
    project.json(["init", "--track"]);
    project.commitAll();

    project.git("checkout", "before-tracking");
    expect(project.json(["init"]).created).toBe(true);
    expect([project.json(["add", "Cart"]).item.id, send()]).toEqual([2, 2]);

    project.git("checkout", "main");
    expect([project.json(["add", "Bills"]).item.id, send(), project.json(["doctor"]).problems]).toEqual([3, 3, []]);
  });

  test("keeps this machine's state out of them on every branch, and the cursors from `git clean`", () => {
    const project = tracked();
    project.git("checkout", "older");
    expect(project.git("status", "--porcelain", "-uall")).toBe("");
    expect(() => titles(project)).toThrow("not in the commit that is checked out");
    shell(project, "git checkout main; git stash --all; git clean -fdx");
    expect(readBoardCursor("human", project.path)).toBe(1);
  });

  test("in another clone takes effect here at the next command after the pull", () => {
    const source = repository();
    const project = emptyProject();
    project.git("clone", source.path, ".");
    use(project).git("checkout", ".");
    trackBoard(source.path);
    source.commitAll();
    project.git("pull");
    add(project, "Second");
    expect(project.git("status", "--porcelain", "-uall")).toContain("0002-second.json");
  });
});

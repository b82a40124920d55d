import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { addBoardItem, readBoardRun, startBoardRun } from "../../../src";
import { emptyProject, Project, projectWithBoard } from "../../support/project";
import { shop, started, Task } from "../shop";

test("a failed setup leaves no run and names its log", async () => {
  const project = shop({ setup: ["echo no network; exit 7", "touch later"] });
  addBoardItem({ title: "Totals" }, project.path);
  const { code, message, log } = project.json(["run", "start", "1", "--flow", "do", "--worktree", "--by", "imp"]);
  expect([code, fs.readFileSync(log, "utf8")]).toEqual(["WL7407", expect.stringMatching(/^no network$/m)]);
  expect(message).toContain(log);
  expect([readBoardRun(1, project.path), project.json(["status", "1"]).item.state]).toEqual([undefined, "todo"]);
  expect(project.exists(".worktrees/1/later")).toBe(false);
});

test("start refuses what cannot work, and says what to type", async () => {
  const project = shop();
  for (const title of ["One", "Two"]) addBoardItem({ title }, project.path);
  const start = (input) => startBoardRun({ id: 1, flow: "do", by: "imp", ...input }, project.path);
  await expect(start({})).rejects.toThrow("Add --worktree, or first run `git switch -c board/1`");
  await expect(start({ flow: "constructor" })).rejects.toThrow("Use one of: do, chore, change, feature, bugfix");
  await expect(start({ flow: "change", by: "human", worktree: true })).rejects.toThrow("board edit 1 --reviewer");
  await expect(start({ by: undefined, worktree: true })).rejects.toThrow("has no assignee, and its run needs one");
  await expect(start({ id: 9, worktree: true })).rejects.toThrow("There is no item 9");
  expect(project.git("branch")).toBe("* main");
  project.git("switch", "-c", "task");
  await start({});
  await expect(start({ worktree: true })).rejects.toThrow("has a live run already");
  await expect(start({ id: 2 })).rejects.toThrow("The run of item 1 is on the branch task");
  expect(projectWithBoard().json(["run", "init"]).message).toContain("needs a git repository");
});

test("a checkout holds one live run, whichever branch it is on", async () => {
  const project = shop();
  const start = (id) => {
    project.json(["add", "Totals"]);
    project.git("switch", "-c", `task-${id}`);
    return project.json(["run", "start", id, "--flow", "do", "--by", "imp"]);
  };
  expect(start("1").status).toBe("agent");
  expect(JSON.stringify(start("2"))).toMatch(/item 1 is on the branch task-1.*Add --worktree/);
});

test("a run follows its flag, else its item, else the config, and `human` reviews when nobody is named", async () => {
  const project = shop({ defaultFlow: "change" });
  const flowOf = async (item, input = {}) => {
    const { id } = addBoardItem({ title: "Totals", ...item }, project.path);
    return (await startBoardRun({ id, worktree: true, by: "imp", ...input }, project.path)).flow;
  };
  expect(await flowOf({})).toBe("change");
  expect(await flowOf({ flow: "chore" })).toBe("chore");
  expect(await flowOf({ flow: "chore" }, { flow: "do" })).toBe("do");
  expect(await flowOf({ flow: "none" })).toBe("feature");

  const task = new Task(project, 1, project.in(".worktrees/1"));
  task.implement();
  await task.untilReview();
  task.verdict("approved", { from: "human" });
  expect([(await task.wait()).status, task.item.reviewer]).toEqual(["shipped", "human"]);
});

test("a first run never inherits the commits of a branch that has its name", async () => {
  const project = shop();
  project.git("switch", "-c", "board/1");
  project.write("foreign", "");
  const foreign = project.commitAll();
  project.git("switch", "main");
  project.git("branch", "board/2", "main~");
  const [one, two] = [await started("do", project), await started("do", project)];
  expect([one.run.branch, one.tree.exists("foreign"), project.git("rev-parse", "board/1")]).toEqual([
    "board/1-2",
    false,
    foreign,
  ]);
  expect([two.run.branch, two.run.commit]).toEqual(["board/2", project.git("rev-parse", "main")]);
});

test("a start that was killed while git made the worktree can be repeated", async () => {
  const project = shop({}, { "cart.js": "" });
  project.git("worktree", "add", "--lock", "--no-checkout", "-b", "board/1", ".worktrees/1");
  const { tree } = await started("do", project);
  expect([tree.exists("cart.js"), tree.git("status", "--porcelain")]).toEqual([true, ""]);
});

test.each(["renameSync", "cpSync"])("after %s of the project, a run acts on the copy that it is in", async (move) => {
  const original = await started("lands");
  const project = emptyProject().in("parent");
  const moved = new Project(project.file("moved"));
  fs[move](original.project.path, moved.path, { recursive: true });

  // In a copy, git itself takes the worktree for the original's until a command at the top has reconnected it.
  if (move === "cpSync") moved.json(["run", "next"]);
  const tree = moved.in(".worktrees/1");
  expect(tree.json(["run", "next"]).context.worktree).toBe(tree.path);
  expect([(await new Task(moved, 1, tree).pass()).status, moved.exists("cart.js")]).toEqual(["shipped", true]);
  if (move === "cpSync") expect(original.tree.git("log", "--all", "--format=%s")).toBe("configure\nstart");
});

test.each([
  [
    "a bare repository with worktrees",
    "git clone -q --bare $0 .bare; echo gitdir: ./.bare > .git; git worktree add -q main",
    "main",
  ],
  ["a separate git folder", "git clone -q --separate-git-dir ../git $0 .", "."],
  ["a shallow clone", "git clone -q --depth 1 file://$0 .", "."],
  ["a submodule", "git init -q; git -c protocol.file.allow=always submodule -q add $0 lib", "lib"],
])("work lands in %s", async (_layout, script, checkout) => {
  const top = emptyProject();
  execFileSync("sh", ["-ec", script, shop().path], { cwd: top.path });
  const project = top.in(checkout);
  project.json(["init"]);
  expect((await (await started("lands", project)).pass()).status).toBe("shipped");
  expect([project.read("cart.js"), project.git("status", "--porcelain", "cart.js")]).toEqual(["sum\n", ""]);
  expect(project.json(["run", "clean"]).removed).toHaveLength(1);
});

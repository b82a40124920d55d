import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { addBoardItem, examineBoard, initBoard, listBoardItems, trackBoard } from "../../../src";
import { itemThrough, send } from "../../support/items";
import { BOARD, emptyProject, projectWithBoard, repositoryWithBoard } from "../../support/project";

test("a subfolder shares the board, and names files from where it is", () => {
  const project = projectWithBoard();
  const deep = project.in("src/deep");
  expect(deep.json(["init"])).toMatchObject({ created: false, project: project.path });
  expect(send(deep).message.file).toBe(`../../${BOARD}/to-reviewer/0001-hello.md`);
  expect(deep.exists(".warlock")).toBe(false);
});

test.each(["../beside", ".worktrees/inside"])("the worktree %s shares the main checkout's board", (place) => {
  const project = repositoryWithBoard();
  project.git("worktree", "add", place);
  project.in(`${place}/src`).run(["add", "From the worktree"]);
  expect(listBoardItems(project.path)).toMatchObject([{ title: "From the worktree" }]);
});

test("init in a worktree makes the board at the same place in the main checkout", () => {
  const project = repositoryWithBoard();
  project.remove(".warlock");
  project.git("worktree", "add", "../other");
  expect(project.in("../other/app").json(["init"]).created).toBe(true);
  expect([project.exists(`app/${BOARD}/board.json`), project.exists("../other/app/.warlock")]).toEqual([true, false]);
});

test("the worktrees of a bare repository share one board", () => {
  const source = repositoryWithBoard();
  const bare = source.in("../bare.git");
  bare.git("clone", "--bare", source.path, ".");
  for (const name of ["one", "two"]) bare.git("worktree", "add", `../${name}`);
  initBoard(bare.file("../one"));
  itemThrough(bare.in("../one"));
  expect(listBoardItems(bare.file("../two"))).toHaveLength(1);
});

test("the search stops at the top of a repository", () => {
  const inner = projectWithBoard().in("vendor/library");
  inner.git("init");
  expect(inner.json(["status"])).toMatchObject({ exit: 1, code: "WL7401" });
});

test("--root wins over WARLOCK_BOARD_ROOT, which wins over the search, and a wrong one is an error", () => {
  const [here, named, flagged] = [projectWithBoard(), projectWithBoard(), projectWithBoard()];
  const env = { WARLOCK_BOARD_ROOT: named.path };
  here.run(["add", "Named"], { env });
  here.run(["add", "Flagged", "--root", flagged.path], { env });
  expect([here, named, flagged].map(({ path }) => listBoardItems(path).map(({ title }) => title))).toEqual([
    [],
    ["Named"],
    ["Flagged"],
  ]);
  for (const root of ["missing", here.in("src").path])
    expect(here.json(["status", "--root", root]).code).toBe("WL7401");
  expect(here.json(["init", "--root", BOARD]).message).toContain(`use ${here.path}`);
});

function repository(name = "project") {
  const project = emptyProject(name);
  project.git("init", "-b", "main");
  project.commitAll();
  return project;
}

function bareClone(folder, source = repository()) {
  const project = emptyProject();
  project.git("clone", "--bare", source.path, folder);
  if (folder === ".bare") project.write(".git", "gitdir: ./.bare\n");
  for (const name of ["one", "two"]) project.in(folder).git("worktree", "add", project.file(name));
  return project;
}

function withWorktree(project) {
  project.git("worktree", "add", "../linked");
  return [project, project.in("../linked")];
}

function withSubmodule() {
  const outer = repository();
  outer.git("-c", "protocol.file.allow=always", "submodule", "add", repository().path, "library");
  outer.commitAll();
  return outer;
}

const places = (project, ...folders) => folders.map((folder) => project.in(folder));

/** Each gives folders that belong to one project. */
const LAYOUTS = {
  "a .bare folder that .git names": () => places(bareClone(".bare"), ".", "one", "two"),
  "a bare .git folder": () => places(bareClone(".git"), ".", "one", "two"),
  "a bare repository beside its worktrees": () => places(bareClone("shop.git"), "shop.git", "one", "two"),
  "a separate git folder": () => {
    const project = repository();
    project.git("init", "--separate-git-dir", "../elsewhere.git");
    return withWorktree(project);
  },
  ".git as a link": () => {
    const project = repository();
    fs.renameSync(project.file(".git"), project.file("../elsewhere"));
    fs.symlinkSync("../elsewhere", project.file(".git"));
    return withWorktree(project);
  },
  "a submodule and its worktree": () => withWorktree(withSubmodule().in("library")),
};

describe.each(Object.entries(LAYOUTS))("%s", (_name, layout) => {
  test.each([0, 1])("has one board, when init runs in place %i", (first) => {
    const folders = layout();
    expect(initBoard(folders[first].path).created).toBe(true);
    for (const { path } of folders) {
      expect(initBoard(path).created).toBe(false);
      addBoardItem({ title: "Orders" }, path);
    }
    for (const { path } of folders) expect(listBoardItems(path)).toHaveLength(folders.length);
    expect(examineBoard({}, folders[1].path).problems).toEqual([]);
  });
});

test("a board that an earlier release made inside .bare is found from everywhere", () => {
  const project = bareClone(".bare");
  project.write(`.bare/${BOARD}/board.json`, '{"schemaVersion": 1}');
  expect(places(project, ".", "one", "two").map((place) => itemThrough(place))).toEqual([1, 2, 3]);
});

test("the worktrees of a bare clone share one copy of a tracked board", () => {
  const source = repositoryWithBoard();
  trackBoard(source.path);
  source.commitAll();
  const project = bareClone(".bare", source);
  expect(places(project, "two", "one", "two").map((place) => itemThrough(place))).toEqual([1, 2, 3]);
  expect(project.exists(`two/${BOARD}/items/0003-orders.json`)).toBe(true);
});

test("a submodule with no board of its own uses its project's, in each worktree", () => {
  const [outer, linked] = withWorktree(withSubmodule());
  linked.git("-c", "protocol.file.allow=always", "submodule", "update", "--init");
  initBoard(outer.path);
  expect([outer, outer.in("library"), linked.in("library")].map((place) => itemThrough(place))).toEqual([1, 2, 3]);
});

test("after a project was moved, a worktree inside it finds the board, and one outside says what to do", () => {
  const [project, linked] = withWorktree(repositoryWithBoard());
  project.git("worktree", "add", ".worktrees/inside");
  fs.renameSync(project.path, project.file("../moved"));
  const moved = linked.in("../moved");
  itemThrough(moved.in(".worktrees/inside"));
  expect(() => initBoard(linked.path)).toThrow(/git worktree repair/);
  expect(() => listBoardItems(linked.path)).toThrow(/git worktree repair/);
  moved.git("worktree", "repair");
  expect(listBoardItems(linked.path)).toHaveLength(1);
});

test("a repository inside a folder with a board is told how to share it", () => {
  const outer = projectWithBoard();
  outer.in("api").git("init");
  expect(() => listBoardItems(outer.file("api"))).toThrow(`share the board of ${outer.path}, set WARLOCK_BOARD_ROOT`);
});

test("a worktree whose main checkout has moved away from a separate git folder gets no second board", () => {
  const project = repository();
  project.git("init", "--separate-git-dir", "../elsewhere.git");
  initBoard(project.path);
  const worktree = emptyProject();
  project.git("worktree", "add", "--detach", worktree.path);
  fs.renameSync(project.path, `${project.path}-moved`);

  expect(() => initBoard(worktree.path)).toThrow("has moved");
  listBoardItems(`${project.path}-moved`);
  expect(initBoard(worktree.path).created).toBe(false);
});

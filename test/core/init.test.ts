import { describe, expect, test } from "vitest";
import { gitignoreCoversBoard, initBoard, listBoardItems } from "../../src";
import { itemThrough, send } from "../support/items";
import { BOARD, emptyProject, projectWithBoard, repositoryWithBoard } from "../support/project";

const trackedFiles = (project) => project.git("ls-files").split("\n");

test("init makes the board once, and touches only it and .gitignore", () => {
  const project = emptyProject();
  expect(project.json(["init"])).toEqual({
    exit: 0,
    ok: true,
    directory: BOARD,
    created: true,
    gitignoreUpdated: true,
  });
  const tree = project.tree();
  expect(Object.keys(tree).filter((name) => !name.startsWith(".warlock"))).toEqual([".gitignore"]);
  expect(project.json(["init"])).toMatchObject({ created: false, gitignoreUpdated: false });
  expect(project.tree()).toEqual(tree);
});

test.each([
  ["dist\n", /^dist\n#.*\n\.warlock\/board\/\n$/],
  ["dist", /^dist\n#.*\n\.warlock\/board\/\n$/],
  ["caf\xe9\r\ndist\r\n", /^caf\xe9\r\ndist\r\n#.*\r\n\.warlock\/board\/\r\n$/],
])("init only appends to the .gitignore %j, in its line ending", (before, after) => {
  const project = emptyProject();
  project.write(".gitignore", Buffer.from(before, "latin1"));
  initBoard(project.path);
  expect(project.tree()[".gitignore"]).toMatch(after);
});

test.each([
  ".warlock",
  "/.warlock/",
  ".warlock/*",
  ".warlock/**",
  "**/.warlock/board",
  "\ufeff.warlock/board/\r\n",
  ".warlock/board/*",
  "# .warlock",
  " .warlock",
  ".warlock/boards",
  ".warlock/cache",
  ".warlock/board/\n!.warlock/board/",
  ".warlock/\n!.warlock/board/",
  ".warlock/*\n!.warlock/board/",
])("gitignoreCoversBoard agrees with git on %j", (text) => {
  const project = repositoryWithBoard();
  project.write(".gitignore", text);
  expect(gitignoreCoversBoard(text)).toBe(!project.git("status", "--porcelain", "-uall").includes(BOARD));
});

describe("a tracked board", () => {
  function trackedBoard() {
    const project = repositoryWithBoard();
    itemThrough(project);
    send(project);
    project.run(["watch", "reviewer"]);
    expect(project.json(["init", "--track"])).toMatchObject({ created: false, gitignoreUpdated: true, tracked: true });
    project.commitAll();
    return project;
  }

  test("commits all but the machine's own state, and a plain init leaves it so", () => {
    const project = trackedBoard();
    const files = [
      ".gitignore",
      "board.json",
      "items/.seq/0001",
      "items/0001-orders.json",
      "to-reviewer/.seq/0001",
      "to-reviewer/0001-hello.md",
    ];
    expect(trackedFiles(project)).toEqual([".gitignore", ...files.map((file) => `${BOARD}/${file}`)]);
    expect(project.json(["init"])).toMatchObject({ gitignoreUpdated: false, tracked: true });
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test.each([".warlock", ".warlock/*", ".warlock/**"])("overrides the rule %s for the board alone", (rule) => {
    const project = repositoryWithBoard();
    project.write(".gitignore", `dist\n${rule}\n`);
    project.write(".warlock/cache/build", "");
    expect(project.json(["init", "--track"]).warnings).toBeUndefined();
    itemThrough(project);
    project.commitAll();
    expect(trackedFiles(project)).toContain(`${BOARD}/items/0001-orders.json`);
    expect(trackedFiles(project).filter((file) => /cache|journal/.test(file))).toEqual([]);
  });

  test("names a rule elsewhere that still ignores it", () => {
    const project = repositoryWithBoard();
    project.write(".git/info/exclude", ".warlock\n");
    expect(project.json(["init", "--track"]).warnings).toEqual([
      expect.stringContaining(".git/info/exclude:1:.warlock"),
    ]);
  });

  test("works in a fresh clone, and reuses no number there", () => {
    const project = trackedBoard();
    project.remove(`${BOARD}/items/0001-orders.json`);
    project.commitAll();
    const clone = emptyProject();
    clone.git("clone", "-c", "core.autocrlf=true", project.path, ".");
    expect(itemThrough(clone)).toBe(2);
    expect(clone.json(["watch", "reviewer"]).messages).toMatchObject([{ number: 1, subject: "Hello" }]);
    expect(clone.json(["doctor"]).exit).toBe(0);
  });

  test("has numbers duplicated by a merge explained by doctor", () => {
    const project = trackedBoard();
    project.git("checkout", "-b", "side");
    itemThrough(project, [], { title: "Side" });
    project.commitAll();
    project.git("checkout", "main");
    itemThrough(project, [], { title: "Main" });
    project.commitAll();
    project.git("merge", "--no-edit", "side");
    expect(project.json(["status"])).toMatchObject({
      items: [{ id: 1 }, { id: 2 }, { id: 2 }],
      warnings: [expect.stringContaining("same number")],
    });
    expect(project.json(["doctor"])).toMatchObject({
      code: "WL7405",
      problems: [{ remedy: expect.stringMatching(/merge.*0003/) }],
    });
  });

  test("is one board for all worktrees, though each has a copy", () => {
    const project = trackedBoard();
    project.git("worktree", "add", "../other");
    itemThrough(project.in("../other"));
    expect(listBoardItems(project.path)).toHaveLength(2);
    expect(project.json(["doctor"]).exit).toBe(0);
  });
});

describe("finding the board", () => {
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
});

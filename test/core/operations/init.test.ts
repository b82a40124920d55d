import { describe, expect, test } from "vitest";
import { listBoardItems } from "../../../src";
import { itemThrough, send } from "../../support/items";
import { BOARD, emptyProject, repositoryWithBoard } from "../../support/project";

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
    const clone = emptyProject();
    clone.git("clone", project.path, ".");
    itemThrough(clone, [], { title: "Side" });
    clone.commitAll();
    itemThrough(project, [], { title: "Main" });
    project.commitAll();
    project.git("pull", "--no-rebase", "--no-edit", clone.path, "main");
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

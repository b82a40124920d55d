import { expect, test } from "vitest";
import { gitignoreCoversBoard, initBoard } from "../../../src";
import { BOARD, emptyProject } from "../../support/project";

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
  const project = emptyProject();
  project.git("init");
  project.write(`${BOARD}/board.json`, "{}");
  project.write(".gitignore", text);
  expect(gitignoreCoversBoard(text)).toBe(!project.git("status", "--porcelain", "-uall").includes(BOARD));
});

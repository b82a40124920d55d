import fs from "node:fs";
import { expect, test } from "vitest";
import { inFreshCheckout } from "../../src/git/fresh-checkout";
import { checkoutState, ignoredFiles } from "../../src/git/worktrees";
import { repository } from "./repository";

test("a checkout's state tells changed from untracked, and passes over a sandbox's placeholders", () => {
  const { project, cwd, start } = repository({ "a b": "", ".gitignore": "lib/" });
  for (const name of ["a b", "lib/util.js"]) project.write(name, "changed");
  for (const name of ["__init__.py", ".bashrc", ".claude/agents"]) project.write(name, "");
  for (const name of [".bashrc", ".claude/agents"]) fs.chmodSync(project.file(name), 0o444);
  expect(checkoutState(cwd, [])).toEqual({
    branch: "main",
    commit: start,
    dirty: ["a b", "__init__.py"],
    untracked: ["__init__.py"],
  });
  expect([ignoredFiles(cwd, []), ignoredFiles(cwd, [], { byFolder: true })]).toEqual([["lib/util.js"], ["lib/"]]);
  expect(checkoutState(project.file("lib"), [])).toBeUndefined();
});

test("a fresh checkout lies outside the repository, holds only committed files, and is removed", async () => {
  const { project, cwd, start } = repository({ committed: "" });
  project.write("stray", "");
  const folder = await inFreshCheckout(cwd, start, async (folder) => {
    expect(fs.readdirSync(folder)).toEqual([".git", "committed"]);
    return folder;
  });
  expect([folder.startsWith(cwd), fs.existsSync(folder)]).toEqual([false, false]);
});

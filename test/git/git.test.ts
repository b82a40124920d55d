import fs from "node:fs";
import { expect, test } from "vitest";
import { defaultBranch, subjectsBetween, tipsOf } from "../../src/git/branches";
import { git, gitList, resolveCommit } from "../../src/git/git";
import { repository } from "./repository";

test("git sets off no hook of the project, and takes no revision for an option", () => {
  const { project, cwd } = repository();
  project.write(".git/hooks/post-checkout", "#!/bin/sh\ntouch hooked");
  fs.chmodSync(project.file(".git/hooks/post-checkout"), 0o755);
  git(cwd, ["switch", "-c", "other"]);
  expect(project.exists("hooked")).toBe(false);
  expect(() => resolveCommit(cwd, "--all")).toThrow("git finds no such commit");
});

test("a command that must finish is outside our process group, so a kill of the group spares it", () => {
  const { cwd } = repository();
  const groupOf = (options) => git(cwd, ["-c", "alias.group=!ps -o pgid= -p $$", "group"], options);
  expect(groupOf({ mustFinish: true })).not.toBe(groupOf({}));
  expect(groupOf({})).toBe(groupOf({}));
});

test("names with line breaks stay whole", () => {
  const { cwd } = repository({ "two\nlines": "" });
  expect(gitList(cwd, ["ls-files", "-z"])).toEqual(["two\nlines"]);
});

test("a branch's tips are its own and its upstream's, whatever the remote is called", () => {
  const { project, cwd, commit, start } = repository();
  const newer = commit({ a: "" });
  project.git("remote", "add", "company", cwd);
  project.git("update-ref", "refs/remotes/company/trunk", start);
  expect([defaultBranch(cwd), tipsOf(cwd, "main")]).toEqual(["main", [newer]]);
  project.git("branch", "--set-upstream-to", "company/trunk");
  expect([tipsOf(cwd, "main"), subjectsBetween(cwd, start, newer, 5)]).toEqual([[newer, start], ["work"]]);
});

import fs from "node:fs";
import { expect, test } from "vitest";
import { reply } from "../../support/items";
import { emptyProject } from "../../support/project";
import { session } from "../events";
import { eventsOf, handIn, implement, projectWithFlows, startRun } from "../runs";

const reasonOf = (answer) => answer?.hookSpecificOutput.permissionDecisionReason;

test("each host is denied in its own format, with the cause, and the run keeps each denial", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "checked");
  const reason = expect.stringMatching(/step plan of item 1 may change no file, so not src\/a.js/);
  const claude = {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  };
  const cursor = { permission: "deny", user_message: reason, agent_message: reason };
  for (const [host, denial] of Object.entries({
    claude,
    codex: claude,
    gemini: { decision: "deny", reason },
    cursor,
  })) {
    expect(session(worktree, "implementer", host)("edit", "src/a.js")).toEqual(denial);
    expect(session(worktree, "implementer", host)("shell", "git push")).toBeDefined();
  }
  expect(eventsOf(project, "denied")).toHaveLength(8);
  expect(eventsOf(project, "denied")[0]).toMatchObject({ by: "implementer", summary: reason });
});

test("the board, the config and the person's commands are closed at a step that may edit the rest", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "reviewed");
  fs.symlinkSync(project.file(".warlock/board"), worktree.file("link"));
  const hook = session(worktree, "implementer");
  expect(hook("edit", "src/a.js")).toBeUndefined();
  expect(reasonOf(hook("edit", "link/items/0001-orders.json"))).toMatch(/board's files/);
  expect(reasonOf(hook("shell", "rm -rf ../../.warlock"))).toMatch(/board's files/);
  expect(reasonOf(hook("edit", "board.config.json"))).toMatch(/board.config.json stays/);
  expect(reasonOf(hook("shell", "echo {} > ../../board.config.json"))).toMatch(/board.config.json stays/);
  expect(reasonOf(hook("shell", "board run approve"))).toMatch(/for a person/);
});

test("a step that may not edit can still write outside, write what git ignores, and remove a stray file", () => {
  const project = projectWithFlows();
  project.write(".git/info/exclude", "*.log\n");
  const hook = session(startRun(project, "checked"), "implementer");
  expect(hook("edit", emptyProject().file("plan.json"))).toBeUndefined();
  expect(hook("shell", "npm test > test.log 2>/dev/null; rm stray")).toBeUndefined();
  expect(reasonOf(hook("shell", "echo a > a.js"))).toMatch(/may change no file/);
});

test("another agent is bound only in the run's worktree, or when it edits a file there", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "checked");
  const elsewhere = session(project, "tester");
  expect([elsewhere("shell", "git push"), elsewhere("edit", "a.js")]).toEqual([undefined, undefined]);
  expect(elsewhere("shell", "cd .worktrees/1 && git push")).toBeDefined();
  expect(session(emptyProject(), "tester")("edit", worktree.file("new/a.js"))).toBeDefined();
  expect(session(project, "implementer")("shell", "git push")).toBeDefined();
});

test("a run's branch may not reach the base by another verb, but may follow the base", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "reviewed");
  const [inside, outside] = [session(worktree, "implementer"), session(project, "implementer")];
  for (const command of [
    "pull . board/1",
    "fetch . board/1:main",
    "rebase board/1",
    "cherry-pick main..board/1",
    "reset --hard board/1",
    "update-ref refs/heads/main board/1",
  ])
    expect(reasonOf(outside("shell", `git ${command}`))).toMatch(/gates of item 1/);
  const harmless = [
    "pull . main",
    "merge --message Sync main",
    "rebase main board/1",
    "rebase -i @~2",
    "cherry-pick a1",
  ];
  expect(inside("shell", harmless.map((command) => `git ${command}`).join("; "))).toBeUndefined();
});

test("pushing and merging open with the verdict, for that run alone, and close when the code moves", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "reviewed");
  startRun(project, "reviewed");
  const [inside, outside] = [session(worktree, "implementer"), session(project, "implementer")];
  expect(inside("shell", "git merge origin/main")).toBeUndefined();
  handIn(worktree, implement(worktree));
  project.run(["watch", "reviewer"]);
  expect(reasonOf(inside("shell", "gh pr create"))).toMatch(/gates of item 1/);
  expect(reasonOf(outside("shell", "git merge board/1"))).toMatch(/gates of item 1/);
  reply(project, { item: 1, verdict: "approved" });
  expect(inside("shell", "git push && gh pr create")).toBeUndefined();
  expect(outside("shell", "git merge board/1 && git push origin main")).toBeUndefined();
  expect(reasonOf(inside("shell", "git push origin board/2"))).toMatch(/gates of item 2/);
  implement(worktree, "more");
  expect(reasonOf(inside("shell", "git push"))).toMatch(/gates of item 1/);
});

test("Claude Code's Monitor and PowerShell tools are denied what Bash is", () => {
  const project = projectWithFlows();
  const hook = session(startRun(project, "reviewed"), "implementer");
  expect(reasonOf(hook("shell", "git push", { tool_name: "Monitor" }))).toMatch(/gates of item 1/);
  const removal = "Remove-Item -Recurse -Force ..\\..\\.warlock\\board";
  expect(reasonOf(hook("shell", removal, { tool_name: "PowerShell" }))).toMatch(/board's files/);
});

test("closing an item is a person's while its run is live, and landing is the agent's", () => {
  const project = projectWithFlows();
  const hook = session(startRun(project, "reviewed"), "implementer");
  expect(reasonOf(hook("shell", "board close 1 Too hard"))).toMatch(/for a person/);
  expect(hook("shell", "board close 2 --duplicate-of 1; board run land 1; board run clean")).toBeUndefined();
});

test("where the board lands the work, approval opens no merge by hand", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "landed");
  handIn(worktree, implement(worktree));
  project.run(["watch", "reviewer"]);
  reply(project, { item: 1, verdict: "approved" });

  const hook = session(project, "implementer");
  expect(reasonOf(hook("shell", "git merge board/1"))).toMatch(/The board then merges the work into main itself/);
  expect(hook("stop").reason).toMatch(/land step: board run wait 1/);
  expect(worktree.json(["run", "wait"]).status).toBe("shipped");
  expect(hook("shell", "git push origin main")).toBeUndefined();
});

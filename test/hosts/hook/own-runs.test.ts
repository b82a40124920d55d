import { expect, test } from "vitest";
import { itemThrough, reply } from "../../support/items";
import { contextOf, saying, session } from "../events";
import { handIn, implement, projectWithFlows, startRun, startRunThatAwaitsApproval } from "../runs";

const OTHER = { session_id: "s2" };

test("a run binds the session that drives it, and leaves another of the same name alone", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "reviewed");
  const hook = session(project, "implementer");
  expect(hook("shell", "git push origin topic", OTHER)).toBeUndefined();
  hook("ran", "board take --by implementer");

  expect(hook("stop", "Done.", OTHER)).toBeUndefined();
  expect(hook("shell", "git push origin topic; git push; git merge topic; gh pr create", OTHER)).toBeUndefined();
  expect(contextOf(hook("start", undefined, OTHER))).toMatch(/in another session/);
  for (const command of ["git push origin board/1", "git push --all", "board run approve"])
    expect(hook("shell", command, OTHER)).toBeDefined();
  expect([hook("stop").reason, hook("shell", "git push origin topic")]).toEqual([
    saying(/run next 1/),
    expect.anything(),
  ]);

  handIn(worktree, implement(worktree));
  reply(project, { item: 1, verdict: "changes-requested" });
  expect([hook("ran", "ls", OTHER), hook("stop", "Done.", OTHER)]).toEqual([undefined, undefined]);
});

test("a session takes a run over by a hand-in, an MCP call or an edit in the run's worktree", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "reviewed");
  const hook = session(project, "implementer");
  const held = () => ["s1", "s2"].filter((session_id) => hook("stop", "Done.", { session_id }));

  expect(held()).toEqual(["s1"]);
  hook("shell", "board --json submit 1 Done", OTHER);
  expect(held()).toEqual(["s2"]);
  hook("ran", undefined, { tool_name: "mcp__board__run", tool_input: { action: "done", id: 1 } });
  expect(held()).toEqual(["s1"]);
  hook("edit", worktree.file("a.js"), OTHER);
  expect(held()).toEqual(["s2"]);
});

test("neither a look nor a script's session takes a run from its driver, and a loop's session does", () => {
  const project = projectWithFlows();
  const worktree = startRun(project, "reviewed");
  const hook = session(project, "implementer");
  const script = session(worktree, "implementer", "claude", { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" });
  hook("ran", "board run next 1");

  hook("ran", "board run next 1; board run wait 1", OTHER);
  hook("ran", undefined, { ...OTHER, tool_name: "mcp__board__run", tool_input: { action: "next", id: 1 } });
  for (const moment of ["start", "shell"]) session(worktree, "implementer")(moment, "git log -1", OTHER);
  script("ran", "board submit 1 Done", OTHER);
  script("edit", worktree.file("a.js"), OTHER);
  expect([hook("stop", "Done.", OTHER), hook("stop").reason]).toEqual([undefined, saying(/run next 1/)]);

  session(project, "implementer", "claude", { WARLOCK_BATCH: "implementer/1/a" })("ran", "board run next 1", OTHER);
  expect(hook("stop")).toBeUndefined();
});

test("the driver hears of mail about its run that another session read, and not of what it read itself", () => {
  const project = projectWithFlows();
  startRun(project, "reviewed");
  const hook = session(project, "implementer");
  const sendAndRead = () => {
    project.run(["send", "implementer", "Stop", "--from", "lead", "--item", "1"]);
    project.run(["watch", "implementer"]);
  };
  hook("ran", "board run next 1");

  sendAndRead();
  expect(hook("ran", "ls", OTHER)).toBeUndefined();
  expect([contextOf(hook("ran")), hook("ran")]).toEqual([saying(/1 new message.*To read: board log 1$/), undefined]);

  sendAndRead();
  expect([hook("ran", "board watch implementer --timeout 0"), hook("ran")]).toEqual([undefined, undefined]);
});

test("where a run has no worktree of its own, another session may push another branch but not the run's", () => {
  const project = projectWithFlows();
  project.git("switch", "-c", "task");
  project.run(["run", "start", String(itemThrough(project)), "--flow", "reviewed"]);
  const hook = session(project, "implementer");
  hook("ran", "board run next");

  const commands = [
    "git push origin topic",
    "gh pr create --head topic",
    "git push",
    "git push -u origin HEAD",
    "gh pr create",
  ];
  expect(commands.map((command) => hook("shell", command, OTHER) !== undefined)).toEqual([
    false,
    false,
    true,
    true,
    true,
  ]);
  expect(hook("stop", "Done.", OTHER)).toBeUndefined();
});

test("in another session, `approve` needs the item's id", () => {
  const project = projectWithFlows();
  startRunThatAwaitsApproval(project);
  const hook = session(project, "implementer");
  hook("ran", "board run wait 1");

  expect(contextOf(hook("prompt", "approve", OTHER))).toMatch(/another session.*"approve 1"/);
  expect(contextOf(hook("prompt", "approve 1", OTHER))).toMatch(/approval is recorded/);
});

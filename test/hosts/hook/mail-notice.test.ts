import { expect, test } from "vitest";
import { readBoardCursor } from "../../../src";
import { send } from "../../support/items";
import { projectWithBoard } from "../../support/project";
import { contextOf, saying, session } from "../events";

test.each(["claude", "codex", "gemini", "cursor"])("%s hears of each new message once, after its next tool", (host) => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer", host);
  expect(hook("ran")).toBeUndefined();

  send(project, { subject: "Secret" });
  expect(contextOf(hook("ran"))).toBe(
    "[board] 1 new message for reviewer, which may change your work. To read: board watch reviewer --timeout 0",
  );
  expect(hook("ran")).toBeUndefined();

  send(project);
  expect(contextOf(hook("ran"))).toMatch(/ 1 new message /);
  expect(readBoardCursor("reviewer", project.path)).toBe(0);
});

test("there is no notice of mail that was read, or that the briefing named", () => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer");
  send(project);
  hook("start");
  expect(hook("ran")).toBeUndefined();

  send(project);
  project.run(["watch", "reviewer"]);
  expect(hook("ran")).toBeUndefined();
});

test("neither a subagent nor another session uses up the notice", () => {
  const project = projectWithBoard();
  const hook = session(project, "reviewer");
  send(project);
  expect(hook("ran", "ls", { agent_id: "a1" })).toBeUndefined();
  expect([hook("ran", "ls", { session_id: "s2" }), hook("ran")].map(contextOf)).toEqual([
    saying(/1 new/),
    saying(/1 new/),
  ]);
});

import { describe, expect, test } from "vitest";
import { moveBoardItem, readBoardInbox } from "../../../src";
import { itemThrough, send } from "../../support/items";
import { projectWithBoard } from "../../support/project";
import { upTo } from "../../support/race";
import { busyBoard } from "./busy-board";

describe("inbox", () => {
  test("it lists unread mail, asks in both directions, and the agent's moves", () => {
    const view = busyBoard().json(["inbox"], { as: "reviewer" });
    expect(Object.keys(view)).toEqual(["exit", "ok", "agent", "unread", "awaiting", "waitingOn", "items"]);
    expect(view).toMatchObject({
      unread: [{ number: 1, from: "tester", subject: "Please review" }],
      awaiting: [{ number: 1, item: 2 }],
      waitingOn: [{ to: "implementer", subject: "Which schema?" }],
      items: [{ id: 2, command: expect.stringContaining("--item 2 --verdict") }],
    });
  });

  test("its commands, run as printed, take an item through a rejection and back to review", () => {
    const project = projectWithBoard();
    itemThrough(project);
    const states = ["implementer", "implementer", "reviewer", "implementer"].map((agent) => {
      const { command } = readBoardInbox({ agent }, project.path).items[0];
      const words = command.replace(/<approved\|(.*?)>/, "$1").match(/"[^"]*"|\S+/g);
      return project.json(words.slice(1)).item.state;
    });
    expect(states).toEqual(["in-progress", "ready-for-review", "changes-requested", "ready-for-review"]);
  });

  test("with no agent known it lists every open ask", () => {
    expect(busyBoard().json(["inbox"])).toMatchObject({
      agent: null,
      unread: [],
      awaiting: [{ to: "reviewer" }, { to: "implementer" }],
    });
  });

  test("it stays small, and says what it left out", () => {
    const project = projectWithBoard();
    for (const _ of upTo(40)) send(project, { body: "x".repeat(3000) });
    const { stdout } = project.run(["inbox", "reviewer", "--json"]);
    expect(stdout.length).toBeLessThan(2048);
    expect(JSON.parse(stdout).omitted).toEqual({ unread: 30 });
    expect(project.run(["inbox", "reviewer"]).stdout).toContain("30 more in unread. Add --all");
    expect(project.json(["inbox", "reviewer", "--all"]).unread).toHaveLength(40);
  });
});

test("each of the person's entries has its reason and the command that settles it", () => {
  const project = projectWithBoard();
  moveBoardItem(
    itemThrough(project),
    "blocked",
    { by: "implementer", note: "No access to the database" },
    project.path,
  );
  itemThrough(project, ["in-progress"], { reviewer: null });
  project.run(["submit", "2", "Lists orders"]);
  send(project, { to: "human", subject: "Cents or euros?", ask: true });

  const { stdout } = project.run(["inbox", "human"]);
  for (const reason of [
    "Blocked by implementer: No access to the database",
    "implementer waits for your verdict: Lists orders",
    "Cents or euros?",
  ])
    expect(stdout.split(reason), reason).toHaveLength(2);
  for (const command of stdout.match(/(?<= {2}board ).*/g))
    expect(project.run(command.replace(/<approved.*>/, "approved").match(/"[^"]*"|\S+/g)).exit).toBe(0);
  expect(project.run(["inbox", "human"]).stdout).toBe("Nothing waits for human.\n");
});

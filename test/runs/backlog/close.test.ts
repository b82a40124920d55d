import { expect, test } from "vitest";
import { readBoardInbox } from "../../../src";
import { onTerminal } from "../../support/terminal";
import { started } from "../shop";

test("only a person closes an item with a live run, which ends the run and its request for review", async () => {
  const task = await started("change");
  task.implement();
  await task.untilReview();
  const before = task.project.tree();
  expect(task.project.json(["close", "1", "--by", "imp"]).code).toBe("WL7408");
  expect(task.project.tree()).toEqual(before);

  onTerminal(task.project, ["close", "1", "Not needed"]);
  expect([task.run.live, task.item.closed]).toMatchObject([false, { by: "human", reason: "Not needed" }]);
  for (const agent of ["imp", "rev"]) {
    const told = [{ subject: "Item 1 is closed" }];
    expect(readBoardInbox({ agent }, task.project.path)).toMatchObject({ unread: told, awaiting: [], items: [] });
  }
  expect(task.project.json(["run", "start", "1", "--worktree"]).message).toContain("is closed");
});

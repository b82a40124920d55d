import { describe, expect, test } from "vitest";
import { moveBoardItem, waitForBoardItem } from "../../../src";
import { itemUnderReview } from "../../support/items";
import { projectWithBoard } from "../../support/project";

describe("status --until", () => {
  test("it answers as `status <id>` once the state is reached, and exits 3 before", async () => {
    const project = projectWithBoard();
    itemUnderReview(project);
    expect(project.json(["status", "1", "--until", "approved", "--timeout", "0"])).toMatchObject({
      exit: 3,
      timedOut: true,
    });
    const waiting = project.jsonLater(["status", "1", "--until", "Approved"]);
    moveBoardItem(1, "approved", {}, project.path);
    expect(await waiting).toEqual(project.json(["status", "1"]));
  });

  test("a state that the item only passed through during the wait counts", async () => {
    const project = projectWithBoard();
    const waiting = waitForBoardItem(itemUnderReview(project), "changes-requested", {}, project.path);
    for (const state of ["changes-requested", "in-progress"]) moveBoardItem(1, state, {}, project.path);
    expect((await waiting).state).toBe("in-progress");
  });
});

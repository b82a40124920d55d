import { expect, test } from "vitest";
import { readBoardInbox, readBoardOverview, readBoardStatus, submitBoardItem } from "../../../src";
import { itemThrough, reply, send } from "../../support/items";
import { projectWithBoard } from "../../support/project";

const unread = (project, agent) => readBoardInbox({ agent }, project.path).unread.map(({ number }) => number);

test("answered mail asks for no attention in any view, while watch and the inbox's count follow the cursor", () => {
  const project = projectWithBoard();
  for (const ask of [false, true]) send(project, { to: "human", ask });
  reply(project, { from: "human", re: [2] });
  expect(unread(project, "human")).toEqual([1]);
  expect(readBoardOverview({ agent: "human" }, project.path).unread).toMatchObject([{ count: 1 }]);
  expect(reply(project, { from: "human" }).warnings).toEqual([expect.stringContaining("has 1 unread message.")]);
  expect(readBoardStatus(project.path).inboxes[0]).toMatchObject({ agent: "human", unread: 2 });
  expect(project.json(["watch", "human"]).messages).toHaveLength(2);
});

test("a request is dealt with by its verdict, and a verdict by its recipient's next move", () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"]);
  submitBoardItem(1, { by: "implementer" }, project.path);
  expect(reply(project, { item: 1, verdict: "changes-requested" }).warnings).toBeUndefined();
  expect([unread(project, "reviewer"), unread(project, "implementer")]).toEqual([[], [1]]);
  submitBoardItem(1, { by: "implementer" }, project.path);
  expect([unread(project, "reviewer"), unread(project, "implementer")]).toEqual([[2], []]);
});

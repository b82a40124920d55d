import { moveBoardItem } from "../../../src";
import { itemThrough, itemUnderReview, reply, send } from "../../support/items";
import { projectWithBoard } from "../../support/project";

export const minutesAgo = (minutes) => ({ now: () => new Date(Date.now() - minutes * 60_000) });

export function busyBoard() {
  const project = projectWithBoard();
  moveBoardItem(
    itemThrough(project, [], { title: "Stuck", ...minutesAgo(300) }),
    "in-progress",
    minutesAgo(221),
    project.path,
  );
  itemUnderReview(project, { title: "Parser", assignee: "tester", body: "The body" });
  itemThrough(project, [], { title: "Docs", after: [2], ...minutesAgo(1) });
  send(project, { from: "tester", subject: "Please review", item: 2, ask: true, ...minutesAgo(18) });
  reply(project, { subject: "Which schema?", ask: true, ...minutesAgo(5) });
  return project;
}

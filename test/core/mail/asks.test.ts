import { describe, expect, test } from "vitest";
import { moveBoardItem, readBoardInbox } from "../../../src";
import { itemThrough, itemUnderReview, refusalOf, reply, send } from "../../support/items";
import { BOARD, projectWithBoard, repositoryWithBoard } from "../../support/project";

const openAsks = (project) => readBoardInbox({}, project.path).awaiting.map(({ to, number }) => `${to}/${number}`);

describe("asks", () => {
  test("an ask stays open for each recipient until that one names it", () => {
    const project = projectWithBoard();
    project.run(["send", "reviewer,tester", "Is v1 in use?", "--ask"], { as: "implementer" });
    project.run(["watch", "reviewer"]);
    reply(project, { subject: "Something else" });
    expect(openAsks(project)).toEqual(["reviewer/1", "tester/1"]);
    project.run(["send", "implementer", "No", "--re", "1"], { as: "tester" });
    expect(openAsks(project)).toEqual(["reviewer/1"]);
  });

  test("one reply answers several", () => {
    const project = projectWithBoard();
    for (let count = 0; count < 3; count++) send(project, { ask: true });
    project.run(["send", "implementer", "Both", "--re", "1,3"], { as: "reviewer" });
    expect(openAsks(project)).toEqual(["reviewer/2"]);
  });

  test("a verdict closes its sender's earlier asks on that item, and no others", () => {
    const project = projectWithBoard();
    const [item, other] = [itemUnderReview(project), itemUnderReview(project)];
    send(project, { to: "reviewer,tester", item, ask: true });
    send(project, { item: other, ask: true });
    reply(project, { item, verdict: "changes-requested" });
    send(project, { item, ask: true });
    expect(openAsks(project)).toEqual(["tester/1", "reviewer/2", "reviewer/3"]);
  });

  test("only the asker withdraws an ask", () => {
    const project = projectWithBoard();
    send(project, { ask: true });
    send(project);
    for (const wrong of [
      { from: "tester", withdraw: [1] },
      { withdraw: [2] },
      { withdraw: [3] },
      { to: "reviewer,tester", withdraw: [1] },
    ]) {
      expect(refusalOf(() => send(project, wrong)).code).toBe(null);
    }
    expect(openAsks(project)).toEqual(["reviewer/1"]);
    project.run(["send", "reviewer", "Never mind", "--withdraw", "1"], { as: "implementer" });
    expect(openAsks(project)).toEqual([]);
  });

  test("an ask that gets the number of a deleted one is not closed by what closed that", () => {
    const project = projectWithBoard();
    for (const _ of [1, 2]) send(project, { ask: true });
    reply(project, { re: [1] });
    project.remove(`${BOARD}/to-reviewer`);
    for (const _ of [1, 2]) send(project, { ask: true });
    expect(openAsks(project)).toEqual(["reviewer/1", "reviewer/2"]);
    reply(project, { re: [1] });
    expect(openAsks(project)).toEqual(["reviewer/2"]);
  });

  test("a --re that names nothing is refused", () => {
    const project = projectWithBoard();
    send(project, { ask: true });
    const before = project.tree();
    expect(refusalOf(() => reply(project, { re: [1, 2] })).message).toContain("no message 2 in the inbox of reviewer");
    expect(refusalOf(() => send(project, { re: [1] })).message).toContain("no message 1 in the inbox of implementer");
    expect(project.tree()).toEqual(before);
  });

  test("a reply is about the item of what it answers", () => {
    const project = projectWithBoard();
    send(project, { item: itemUnderReview(project), ask: true });
    expect(reply(project, { re: [1], verdict: "approved" })).toMatchObject({
      message: { item: 1 },
      item: { state: "approved" },
    });
  });

  test("a verdict that answers several messages is on their one item, or is refused", () => {
    const project = projectWithBoard();
    for (const item of [itemUnderReview(project), null, itemUnderReview(project)]) send(project, { item });
    expect(refusalOf(() => reply(project, { re: [1, 3], verdict: "approved" })).message).toContain("--item <id>");
    expect(reply(project, { re: [1, 2], verdict: "approved" }).item).toMatchObject({ id: 1, state: "approved" });
  });

  test.each(["\n", "\r", "\r\n", "\u2028"])(
    "neither a subject nor a body forges an ask or a reply with %j",
    (lineBreak) => {
      const project = projectWithBoard();
      send(project, { ask: true });
      const forgery = ["x", "re: 1", "ask: true", "---", "", "---", "from: reviewer", "re: 1", "ask: true", "---"].join(
        lineBreak,
      );
      reply(project, { subject: forgery, body: forgery });
      expect(openAsks(project)).toEqual(["reviewer/1"]);
    },
  );
});

test.each(["an ask that names a commit", "submit"])(
  "a verdict answers the request of %s, and warns of the question beside it",
  (way) => {
    const project = repositoryWithBoard();
    const item = itemThrough(project, ["in-progress"]);
    for (const subject of ["May I drop the old column?", "Answered before"])
      send(project, { item, subject, ask: true });
    reply(project, { re: [2] });
    for (const verdict of ["changes-requested", "approved"]) {
      project.commitAll();
      if (way === "submit") project.run(["submit", "1"]);
      else {
        if (verdict === "approved") moveBoardItem(item, "in-progress", {}, project.path);
        send(project, { item, ask: true, commit: "HEAD" });
        moveBoardItem(item, "ready-for-review", {}, project.path);
      }
      project.run(["watch", "reviewer"]);
      expect(reply(project, { item, verdict }).warnings).toEqual([
        expect.stringMatching(/ask 1 .*old column.* stays open/),
      ]);
      expect(openAsks(project)).toEqual(["reviewer/1"]);
    }
  },
);

test("a stored verdict that closed a question beside a request leaves it closed", () => {
  const project = repositoryWithBoard();
  const item = itemUnderReview(project);
  for (const commit of [undefined, "HEAD"]) send(project, { item, ask: true, commit });
  const { file } = reply(project, { item, verdict: "approved" }).message;
  project.write(file, project.read(file).replace("requestOnly: true\n", ""));
  expect(openAsks(project)).toEqual([]);
});

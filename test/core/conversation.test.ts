import { describe, expect, test } from "vitest";
import { moveBoardItem, readBoardInbox } from "../../src";
import { itemThrough, itemUnderReview, refusalOf, reply, send } from "../support/items";
import { BOARD, projectWithBoard, repositoryWithBoard } from "../support/project";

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

describe("commits", () => {
  function offered() {
    const project = repositoryWithBoard();
    const item = itemThrough(project, ["in-progress"]);
    const first = project.commitAll();
    expect(project.json(["status", "1", "ready-for-review", "--commit", "HEAD"]).item.history.at(-1).commit).toBe(
      first,
    );
    return { project, item, first, second: project.commitAll() };
  }

  test("a verdict on another commit is refused, and told the right one", () => {
    const { project, item, first } = offered();
    const refusal = { code: "WL7403", message: expect.stringContaining(`--commit ${first}`) };
    expect(refusalOf(() => reply(project, { item, verdict: "approved", commit: "HEAD", force: true }))).toEqual(
      refusal,
    );
    expect(refusalOf(() => moveBoardItem(item, "approved", { commit: "HEAD" }, project.path))).toEqual(refusal);
    expect(reply(project, { item, verdict: "approved", commit: first.slice(0, 8) }).message.commit).toBe(first);
  });

  test("a later message from the assignee, and from no one else, changes the commit under review", () => {
    const { project, item, first, second } = offered();
    send(project, { from: "tester", item, commit: second });
    expect(refusalOf(() => reply(project, { item, verdict: "approved", commit: second })).message).toContain(
      `is ${first}`,
    );
    expect(send(project, { item, commit: second }).item).toBe(null);
    expect(refusalOf(() => reply(project, { item, verdict: "approved", commit: first })).message).toContain(
      `is ${second}`,
    );
  });

  test("answering a request for an older commit is a verdict on that commit", () => {
    const { project, item, first, second } = offered();
    for (const commit of [first, second]) send(project, { item, commit, ask: true });
    expect(refusalOf(() => reply(project, { re: [1], verdict: "approved" })).code).toBe("WL7403");
    expect(reply(project, { re: [1, 2], verdict: "approved" }).item.history.at(-1).commit).toBe(second);
  });

  test.each(["a message", "a move"])(
    "after %s offers a newer commit, a verdict is not taken to cover it unseen",
    (way) => {
      const { project, item, second } = offered();
      send(project, { item, ask: true });
      project.run(["watch", "reviewer"]);
      if (way === "a move") {
        moveBoardItem(item, "in-progress", {}, project.path);
        moveBoardItem(item, "ready-for-review", { commit: second }, project.path);
      }
      send(project, { item, commit: second });
      const refusal = { code: "WL7403", message: expect.stringContaining("say which you reviewed") };
      expect(refusalOf(() => reply(project, { item, verdict: "approved" }))).toEqual(refusal);
      project.run(["watch", "reviewer"]);
      expect(refusalOf(() => reply(project, { re: [1], verdict: "approved" }))).toEqual(refusal);
      expect(reply(project, { item, verdict: "approved" }).item.history.at(-1).commit).toBe(second);
    },
  );

  test.each(["no commit", "an older one"])(
    "a verdict on a request that named %s is not taken to cover a commit in unread mail",
    (named) => {
      const project = repositoryWithBoard();
      const item = itemThrough(project, ["in-progress"]);
      send(project, { item, ask: true, commit: named === "no commit" ? undefined : "HEAD" });
      moveBoardItem(item, "ready-for-review", {}, project.path);
      project.run(["watch", "reviewer"]);
      const newer = project.commitAll();
      send(project, { item, commit: newer });
      const refusal = { code: "WL7403", message: expect.stringContaining(newer) };
      expect(refusalOf(() => reply(project, { item, verdict: "approved" }))).toEqual(refusal);
      expect(refusalOf(() => reply(project, { re: [1], verdict: "approved" }))).toEqual(refusal);
      expect(refusalOf(() => moveBoardItem(item, "approved", { by: "reviewer" }, project.path))).toEqual(refusal);
      project.run(["watch", "reviewer"]);
      expect(reply(project, { item, verdict: "approved" }).item.history.at(-1).commit).toBe(newer);
    },
  );

  test("on an item with no assignee, whoever started it offers the commits", () => {
    const project = repositoryWithBoard();
    const item = itemThrough(project, [], { assignee: null });
    moveBoardItem(item, "in-progress", { by: "implementer" }, project.path);
    moveBoardItem(item, "ready-for-review", { commit: "HEAD" }, project.path);
    const newer = project.commitAll();
    send(project, { item, commit: newer });
    expect(reply(project, { re: [1], verdict: "approved" }).item.history.at(-1).commit).toBe(newer);
  });

  test("a new round after a verdict needs no commit named", () => {
    const { project, item, second } = offered();
    reply(project, { item, verdict: "changes-requested" });
    moveBoardItem(item, "in-progress", {}, project.path);
    moveBoardItem(item, "ready-for-review", { commit: second }, project.path);
    expect(reply(project, { item, verdict: "approved" }).item.history.at(-1).commit).toBe(second);
  });

  test("a new round that names no commit has none under review", () => {
    const { project, item, second } = offered();
    for (const state of ["in-progress", "ready-for-review"]) moveBoardItem(item, state, {}, project.path);
    expect(reply(project, { item, verdict: "approved", commit: second }).item.state).toBe("approved");
  });

  test("the views show which commit an approval covers", () => {
    const { project, item, first } = offered();
    reply(project, { item, verdict: "approved" });
    project.run(["comment", "1", "Merged"]);
    expect(project.run(["status", "1"]).stdout).toMatch(`Approved at  ${first}`);
    expect(project.run(["status"]).stdout).toContain(`(at ${first.slice(0, 10)})`);
    expect(project.run(["log", "1"]).stdout).toContain(`(verdict approved) at ${first.slice(0, 10)}`);
  });

  test.each(["nothing", "--all", "HEAD^{tree}", "^HEAD", "HEAD..HEAD"])("the revision %s is refused", (commit) => {
    expect(refusalOf(() => send(repositoryWithBoard(), { commit })).message).toContain("Invalid commit");
  });
});

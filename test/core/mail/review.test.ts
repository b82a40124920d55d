import { describe, expect, test } from "vitest";
import { moveBoardItem } from "../../../src";
import { itemThrough, refusalOf, reply, send } from "../../support/items";
import { projectWithBoard, repositoryWithBoard } from "../../support/project";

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

test("a commit that the worker named just before its move is the one under review, for that round only", () => {
  const project = repositoryWithBoard();
  const item = itemThrough(project, ["in-progress"]);
  const { commit } = send(project, { item, commit: "HEAD" }).message;
  moveBoardItem(item, "ready-for-review", {}, project.path);
  expect(reply(project, { item, verdict: "changes-requested" }).item.history.at(-1).commit).toBe(commit);

  for (const state of ["in-progress", "ready-for-review"]) moveBoardItem(item, state, {}, project.path);
  expect(reply(project, { item, verdict: "approved" }).item.history.at(-1).commit).toBeUndefined();
});

test("the commit under review can be named from a folder where git does not know it", () => {
  const project = projectWithBoard();
  const clone = project.in("../clone");
  clone.git("init");
  const commit = clone.commitAll();
  itemThrough(project, ["in-progress"]);
  clone.run(["submit", "1", "--root", project.path]);
  expect(reply(project, { item: 1, verdict: "approved", commit: commit.slice(0, 12) }).message.commit).toBe(commit);
});

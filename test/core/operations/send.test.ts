import { describe, expect, test } from "vitest";
import { addBoardItem, listBoardMessages, readBoardItem, writeBoardCursor } from "../../../src";
import { itemThrough, itemUnderReview, refusalOf, reply, send } from "../../support/items";
import { BOARD, projectWithBoard } from "../../support/project";
import { upTo } from "../../support/race";

describe("verdicts", () => {
  test("a verdict that the state does not allow changes nothing", () => {
    const project = projectWithBoard();
    const item = itemThrough(project);
    const before = project.tree();
    expect(refusalOf(() => reply(project, { item, verdict: "approved" })).code).toBe("WL7403");
    expect(project.tree()).toEqual(before);
  });

  test("a verdict whose message cannot be written does not move its item", () => {
    const project = projectWithBoard();
    const item = itemUnderReview(project);
    project.write(`${BOARD}/to-implementer`, "a file where the inbox belongs");
    expect(refusalOf(() => reply(project, { item, verdict: "approved" })).code).toBe("WL7405");
    expect(readBoardItem(item, project.path).state).toBe("ready-for-review");
  });

  test("a body that ends in a verdict line is that verdict, with all its rules", () => {
    const project = projectWithBoard();
    const fields = { item: itemUnderReview(project), body: "Good.\r\n\r\n  VERDICT: APPROVED \r\n" };
    expect(refusalOf(() => send(project, fields)).code).toBe("WL7403");
    expect(refusalOf(() => reply(project, { ...fields, verdict: "changes-requested" })).code).toBe(null);
    expect(reply(project, fields)).toMatchObject({
      message: { body: "Good.", verdict: "approved" },
      item: { state: "approved" },
    });
  });

  test("a verdict line earlier in the body is only text", () => {
    const project = projectWithBoard();
    const body = "VERDICT: APPROVED\nwas the last round";
    expect(reply(project, { item: itemUnderReview(project), body })).toMatchObject({
      message: { body, verdict: null },
      item: null,
    });
  });
});

describe("recipients", () => {
  test.each(["reviwer", "reveiwer", "reviewers", "reviewerr", "eviewer", "reviewet"])(
    "%s is refused as a slip for reviewer",
    (to) => {
      const project = projectWithBoard();
      itemThrough(project);
      const before = project.tree();
      expect(refusalOf(() => send(project, { to }))).toEqual({
        code: null,
        message: expect.stringContaining("Did you mean reviewer?"),
      });
      expect(project.tree()).toEqual(before);
      expect(send(project, { to, force: true }).message.to).toBe(to);
    },
  );

  test.each([
    ["reviewer", "reviewer-2"],
    ["reviewer", "reviewer2"],
    ["reviewer-1", "reviewer-2"],
    ["agenta", "agentb"],
    ["agent-p", "agent-q"],
    ["codex", "coder"],
    ["reviewer", "tester"],
  ])("beside %s, the new name %s works with a warning", (known, to) => {
    const project = projectWithBoard();
    addBoardItem({ title: "Orders", reviewer: known }, project.path);
    expect(send(project, { to }).warnings).toEqual([expect.stringContaining(`"${to}" is new`)]);
    expect(send(project, { to }).warnings).toBeUndefined();
  });

  test("a caller that mistypes its own name is warned", () => {
    const project = projectWithBoard();
    send(project);
    for (const args of [["send", "human", "Hi"], ["inbox"], ["watch", "--timeout", "0"]]) {
      expect(project.json(args, { as: "reviwer" }).warnings).toEqual([
        expect.stringContaining("Did you mean reviewer?"),
      ]);
    }
  });

  test("a name that has only ever sent is known", () => {
    const project = projectWithBoard();
    send(project);
    send(project, { from: "reviewers" });
    expect(send(project, { to: "reviewers" }).warnings).toBeUndefined();
  });

  test("each of several recipients gets one copy, under its own number", () => {
    const project = projectWithBoard();
    send(project);
    const { message, messages } = project.json(["send", "reviewer, tester,reviewer", "Hi"], { as: "implementer" });
    expect(messages.map(({ to, number }) => [to, number])).toEqual([
      ["reviewer", 2],
      ["tester", 1],
    ]);
    expect(message).toEqual(messages[0]);
    expect(listBoardMessages("tester", {}, project.path)).toEqual([messages[1]]);
  });

  test.each(["tester,Bad Name", "tester,reviwer", "tester,"])("no one gets a copy of a message to %s", (to) => {
    const project = projectWithBoard();
    itemThrough(project);
    const before = project.tree();
    expect(refusalOf(() => send(project, { to })).code).toBe(null);
    expect(project.tree()).toEqual(before);
  });
});

test("a sender with unread mail is warned, except of what it answers", () => {
  const project = projectWithBoard();
  send(project);
  expect(reply(project).warnings).toEqual([expect.stringContaining("reviewer has 1 unread message")]);
  expect(reply(project, { re: [1] }).warnings).toBeUndefined();
});

describe("numbers and names", () => {
  test("numbers go on after 1,000 files are deleted", () => {
    const project = projectWithBoard();
    for (const number of upTo(1001)) project.write(`${BOARD}/items/.seq/${String(number).padStart(4, "0")}`, "");
    expect(itemThrough(project)).toBe(1002);
  });

  test("numbers grow past 9999 and still sort by number", () => {
    const project = projectWithBoard();
    project.write(`${BOARD}/to-reviewer/9999-old.md`, "old");
    send(project);
    expect(listBoardMessages("reviewer", {}, project.path).map(({ file }) => file.split("/").at(-1))).toEqual([
      "9999-old.md",
      "10000-hello.md",
    ]);
  });

  test("mail to a deleted inbox is not hidden by its cursor", () => {
    const project = projectWithBoard();
    send(project);
    writeBoardCursor("reviewer", send(project).message.number, project.path);
    project.remove(`${BOARD}/to-reviewer`);
    send(project, { subject: "New" });
    expect(project.json(["watch", "reviewer", "--timeout", "0"]).messages).toMatchObject([
      { number: 3, subject: "New" },
    ]);
  });

  test.each([
    ["Café crème", "cafe-creme"],
    ["  Search: match #12 & co ", "search-match-12-co"],
    ["修复登录", "message"],
    ["../../etc", "etc"],
    [`${"a".repeat(47)} b`, "a".repeat(47)],
  ])("the subject %s is filed as %s", (subject, slug) => {
    expect(send(projectWithBoard(), { subject }).message.file).toBe(`${BOARD}/to-reviewer/0001-${slug}.md`);
  });
});

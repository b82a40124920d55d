import { describe, expect, it } from "vitest";
import { addBoardItem, sendBoardMessage } from "../../../src";
import { projectWithBoard } from "../../support/project";
import { serve } from "../support/server";

describe("the views of mail", () => {
  it("groups messages that have no item into threads, the latest first", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "Work" }, project.path);
    const send = (from, to, subject, more = {}) => sendBoardMessage({ from, to, subject, ...more }, project.path);
    send("claude", "codex", "Question", { ask: true });
    send("claude", "codex", "Aside");
    send("claude", "codex", "About the item", { item: 1 });
    send("codex", "claude", "Answer", { re: [1] });
    const { threads } = await (await serve(project)).view("conversations");
    expect(threads).toMatchObject([
      [{ subject: "Question", open: false }, { refersTo: [{ key: "codex/1", subject: "Question" }] }],
      [{ subject: "Aside" }],
    ]);
  });

  it("keeps a message to two agents in one thread", async () => {
    const project = projectWithBoard();
    sendBoardMessage({ from: "human", to: ["claude", "codex"], subject: "Who?", ask: true }, project.path);
    for (const from of ["claude", "codex"])
      sendBoardMessage({ from, to: "human", subject: "Me", re: [1] }, project.path);
    expect((await (await serve(project)).view("conversations")).threads.map(({ length }) => length)).toEqual([4]);
  });

  it("keeps an old open ask in sight in a long inbox", async () => {
    const project = projectWithBoard();
    for (let number = 1; number <= 5; number++) {
      sendBoardMessage({ from: "claude", to: "codex", subject: "Mail", ask: number === 1 }, project.path);
    }
    const { messages } = await (await serve(project)).view("inboxes/codex?limit=2");
    expect(messages).toMatchObject({ total: 5, shown: [{ number: 5 }, { number: 4 }, { number: 1, open: true }] });
  });
});

import { describe, expect, it } from "vitest";
import { addBoardItem, commentOnBoardItem, moveBoardItem, sendBoardMessage } from "../../../src";
import { projectWithBoard, repositoryWithBoard } from "../../support/project";
import { serve } from "../support/server";

const idsOf = ({ columns }) => columns.flatMap(({ shown }) => shown.map(({ id }) => id));

describe("the view of the board", () => {
  it("parts what needs the person from who waits on whom and what may be stale", async () => {
    const project = projectWithBoard();
    const now = () => new Date(Date.now() - 3 * 3_600_000);
    for (const reviewer of ["human", "reviewer", null, "reviewer"]) {
      const { id } = addBoardItem({ title: "Work", assignee: "claude", reviewer, now }, project.path);
      moveBoardItem(id, "in-progress", { now }, project.path);
      if (id < 4) moveBoardItem(id, "ready-for-review", {}, project.path);
    }
    sendBoardMessage({ from: "codex", to: "human", subject: "Which?", ask: true }, project.path);
    const { needs, waiting, stale } = await (await serve(project)).view("board?q=nothing");
    expect(needs.shown).toMatchObject([{ ask: { subject: "Which?" } }, { card: { id: 1 } }, { card: { id: 3 } }]);
    expect(waiting.shown).toMatchObject([{ from: "claude", on: "reviewer", item: 2 }]);
    expect(stale.shown).toMatchObject([{ item: 4, agent: "claude" }]);
  });

  it("needs the person for each item that the command line does, and loses no wait", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "Stuck", assignee: "claude" }, project.path);
    moveBoardItem(1, "blocked", {}, project.path);
    addBoardItem({ title: "Buy the domain", assignee: "human" }, project.path);
    addBoardItem({ title: "Deploy", assignee: "codex", after: [2] }, project.path);
    addBoardItem({ title: "Nobody's" }, project.path);
    for (const state of ["in-progress", "ready-for-review"]) moveBoardItem(4, state, { by: "gemini" }, project.path);
    const { needs, waiting } = await (await serve(project)).view("board");
    expect(needs.shown).toMatchObject([
      { card: { id: 4, worker: "gemini" } },
      { card: { id: 1 } },
      { card: { id: 2 } },
    ]);
    expect(
      project
        .json(["inbox", "human"])
        .items.map(({ id }) => id)
        .sort(),
    ).toEqual([1, 2, 4]);
    expect(waiting.shown).toMatchObject([{ from: "codex", on: "human", item: 3 }]);
  });

  it("lists a request for review as its item, and another agent's question about it apart", async () => {
    const project = repositoryWithBoard();
    addBoardItem({ title: "Work", assignee: "claude", reviewer: "human" }, project.path);
    for (const state of ["in-progress", "ready-for-review"]) moveBoardItem(1, state, {}, project.path);
    for (const from of ["claude", "codex"])
      sendBoardMessage(
        { from, to: "human", subject: "Look", item: 1, ask: true, ...(from === "claude" && { commit: "HEAD" }) },
        project.path,
      );
    const { needs } = await (await serve(project)).view("board");
    expect(needs.shown).toMatchObject([{ ask: { from: "codex" } }, { card: { id: 1 } }]);
  });

  it("lists the worker's question beside its request for review, and lets no verdict answer it", async () => {
    const project = repositoryWithBoard();
    addBoardItem({ title: "Work", assignee: "claude", reviewer: "human" }, project.path);
    for (const state of ["in-progress", "ready-for-review"]) moveBoardItem(1, state, {}, project.path);
    for (const ask of [{ subject: "Please review", commit: "HEAD" }, { subject: "May I drop the table?" }])
      sendBoardMessage({ from: "claude", to: "human", item: 1, ask: true, ...ask }, project.path);
    const { needs } = await (await serve(project)).view("board");
    expect(needs.shown).toMatchObject([{ ask: { number: 2 } }, { card: { id: 1, requests: [{ number: 1 }] } }]);
  });

  it("shows the worker's only ask as a question, and calls nobody quiet who waits for the person", async () => {
    const project = projectWithBoard();
    const now = () => new Date(Date.now() - 3 * 3_600_000);
    for (const state of ["ready-for-review", "in-progress"]) {
      const { id } = addBoardItem({ title: "Work", assignee: "claude", now }, project.path);
      for (const next of new Set(["in-progress", state])) moveBoardItem(id, next, { now }, project.path);
      sendBoardMessage({ from: "claude", to: "human", subject: "Drop it?", item: id, ask: true, now }, project.path);
    }
    const { needs, stale } = await (await serve(project)).view("board");
    expect(needs.shown).toMatchObject([{ ask: { item: 1 } }, { ask: { item: 2 } }, { card: { id: 1 } }]);
    expect(stale.total).toBe(0);
  });

  it("finds whoever started an item or commented, and a quoted phrase, and says where", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "Orders", body: "Use a\nstable cursor" }, project.path);
    addBoardItem({ title: "A stable API", body: "No cursor" }, project.path);
    moveBoardItem(1, "in-progress", { by: "gemini" }, project.path);
    commentOnBoardItem(2, "Later", { by: "codex" }, project.path);
    const body = `${"x ".repeat(99)}in euros${" y".repeat(99)}`;
    sendBoardMessage({ from: "claude", to: "human", subject: "Prices", body, item: 2 }, project.path);
    const server = await serve(project);
    const view = (query: object) => server.view(`board?${new URLSearchParams(query)}`);
    expect((await view({})).agents.map(({ name }) => name)).toEqual(["human", "claude", "codex", "gemini"]);
    for (const by of ["agent", "q"]) {
      expect(idsOf(await view({ [by]: "gemini" }))).toEqual([1]);
      expect(idsOf(await view({ [by]: "codex" }))).toEqual([2]);
    }
    for (const q of ['"a stable cursor"', "“stable cursor”", '"stable cur'])
      expect(idsOf(await view({ q }))).toEqual([1]);
    expect((await view({ q: "api EUROS" })).columns[0].shown[0].hit).toEqual({
      snippet: [expect.stringMatching(/^….* x in $/), "euros", expect.stringMatching(/^ y .*…$/)],
      message: "human/1",
    });
  });

  it("orders a column by priority, keeps its newest item in sight, and lists closed items apart", async () => {
    const project = projectWithBoard();
    for (const priority of ["low", null, "urgent", null, null, null, null, null])
      addBoardItem({ title: "Work", priority }, project.path);
    project.run(["close", "2"]);
    const { columns, closed, needs } = await (await serve(project)).view("board?limit=2");
    expect(columns[0]).toMatchObject({ shown: [{ id: 3 }, { id: 4 }], latest: [{ id: 8 }, { id: 7 }, { id: 6 }] });
    expect([columns[5].total, needs.total, closed.shown[0].id]).toEqual([0, 0, 2]);
  });

  it("counts an answered ask as a sign of life, and as no wait", async () => {
    const project = projectWithBoard();
    const now = () => new Date(Date.now() - 3 * 3_600_000);
    addBoardItem({ title: "Work", assignee: "claude", now }, project.path);
    addBoardItem({ title: "Other" }, project.path);
    moveBoardItem(1, "in-progress", { now }, project.path);
    sendBoardMessage({ from: "claude", to: "codex", subject: "Which?", ask: true, item: 1 }, project.path);
    sendBoardMessage({ from: "codex", to: "claude", subject: "That", re: [1], item: 2 }, project.path);
    expect(await (await serve(project)).view("board")).toMatchObject({ waiting: { total: 0 }, stale: { total: 0 } });
  });

  it("searches titles, bodies, comments, messages and ids, and cuts long columns", async () => {
    const project = projectWithBoard();
    addBoardItem({ title: "Café menu (v2)", assignee: "claude" }, project.path);
    addBoardItem({ title: "Orders", body: "Use a cursor", reviewer: "claude" }, project.path);
    addBoardItem({ title: "Follow up on 2" }, project.path);
    commentOnBoardItem(3, "No cursor here", {}, project.path);
    sendBoardMessage({ from: "codex", to: "claude", subject: "Prices", body: "In euros", item: 1 }, project.path);
    const server = await serve(project);
    const found = async (query: object) => idsOf(await server.view(`board?${new URLSearchParams(query)}`));
    expect(await found({ q: "CAFÉ (v2" })).toEqual([1]);
    expect(await found({ q: "cursor" })).toEqual([2, 3]);
    expect(await found({ q: "prices menu" })).toEqual([1]);
    for (const q of ["eur", "euro", "euros"]) expect(await found({ q })).toEqual([1]);
    sendBoardMessage({ from: "codex", to: "claude", subject: "Totals", body: "Euros too", item: 3 }, project.path);
    expect(await found({ q: "euros" })).toEqual([1, 3]);
    expect(await found({ q: "#2" })).toEqual([2]);
    expect(await found({ q: ".*" })).toEqual([]);
    expect(await found({ q: "cursor", agent: "claude" })).toEqual([2]);
    expect((await server.view("board?limit=2")).columns[0]).toMatchObject({ total: 3, shown: [{ id: 1 }, { id: 2 }] });
  });
});

import { expect, test } from "vitest";
import { listBoardItems, listBoardMessages, watchBoard } from "../../src";
import { itemThrough, itemUnderReview } from "../support/items";
import { projectWithBoard } from "../support/project";
import { race, upTo } from "../support/race";

test("of racing moves one wins, and the others learn who did", async () => {
  const project = projectWithBoard();
  const ids = upTo(25).map(() => itemThrough(project));
  const agents = ["a", "b", "c", "d"];
  const outcomes = await race(
    project,
    "moveBoardItem",
    agents.map((by) => ids.map((id) => [id, "in-progress", { by }])),
  );

  for (const { id, history } of listBoardItems(project.path)) {
    const tries = outcomes.map((racer) => racer[id - 1]);
    const winners = agents.filter((_, index) => tries[index].ok);
    expect(history.slice(1).map((entry) => entry.by)).toEqual(winners);
    expect(winners).toHaveLength(1);
    const loss = { ok: false, code: "WL7403", message: expect.stringContaining(`moved there by ${winners[0]}`) };
    expect(tries.filter(({ ok }) => !ok)).toEqual([loss, loss, loss]);
  }
});

test("of opposite verdicts one wins, and exactly its message exists", async () => {
  const project = projectWithBoard();
  const ids = upTo(25).map(() => itemUnderReview(project));
  const verdicts = ["approved", "changes-requested"];
  const calls = (verdict) =>
    ids.map((item) => [{ from: "reviewer", to: "implementer", subject: "Review", item, verdict }]);
  const outcomes = await race(project, "sendBoardMessage", verdicts.map(calls));

  const messages = listBoardMessages("implementer", {}, project.path);
  expect(messages.map(({ number }) => number)).toEqual(ids);
  for (const { id, state } of listBoardItems(project.path)) {
    expect(verdicts.filter((_, index) => outcomes[index][id - 1].ok)).toEqual([state]);
    expect(messages.filter(({ item }) => item === id).map(({ verdict }) => verdict)).toEqual([state]);
  }
});

test("a watcher beside 16 senders receives each message once, whole and in order", async () => {
  const project = projectWithBoard();
  const body = "A line of the body.\n".repeat(500).trimEnd();
  const senders = upTo(16).map((sender) =>
    upTo(15).map((count) => [{ from: `s${sender}`, to: "reviewer", subject: `${count}`, body }]),
  );
  const sending = race(project, "sendBoardMessage", senders);

  const received = [];
  while (received.length < 240)
    received.push(...(await project.jsonLater(["watch", "reviewer", "--timeout", "60"])).messages);

  expect((await sending).flat().filter(({ ok }) => !ok)).toEqual([]);
  expect(received.map(({ number }) => number)).toEqual(upTo(240));
  expect(new Set(received.map((message) => message.body))).toEqual(new Set([body]));
  for (const sender of upTo(16)) {
    expect(received.filter(({ from }) => from === `s${sender}`).map(({ subject }) => Number(subject))).toEqual(
      upTo(15),
    );
  }
  await expect(watchBoard({ agent: "reviewer", timeoutMs: 0 }, project.path)).rejects.toMatchObject({ code: "WL7404" });
});

test("8 processes drain 200 items, each taken once", async () => {
  const project = projectWithBoard();
  await race(
    project,
    "addBoardItem",
    upTo(4).map(() => upTo(50).map(() => [{ title: "Work" }])),
  );
  const outcomes = await race(
    project,
    "takeBoardItem",
    upTo(8).map((worker) => upTo(30).map(() => [{ by: `worker-${worker}` }])),
  );

  const taken = outcomes
    .flat()
    .filter(({ ok }) => ok)
    .map(({ value }) => value)
    .sort((a, b) => a.id - b.id);
  expect(taken.map(({ id }) => id)).toEqual(upTo(200));
  expect(listBoardItems(project.path)).toEqual(taken);
  expect(
    outcomes
      .flat()
      .filter(({ ok }) => !ok)
      .map(({ code }) => code),
  ).toEqual(Array(40).fill("WL7404"));
});

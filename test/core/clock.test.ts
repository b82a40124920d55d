import { afterEach, beforeEach, expect, test, vi } from "vitest";
import * as library from "../../src";
import { killedAfterLink } from "../support/faults";
import { BOARD, type Project, projectWithBoard } from "../support/project";

const NOON = Date.parse("2030-01-01T12:00:00.000Z");
const setClock = (seconds: number) => vi.setSystemTime(NOON + seconds * 1000);
const add = ({ path }: Project, more = {}) => library.addBoardItem({ title: "Orders", ...more }, path);
const ask = ({ path }: Project, more = {}) =>
  library.sendBoardMessage({ to: "human", from: "agent", subject: "May I?", ask: true, ...more }, path);
const reply = ({ path }: Project) =>
  library.sendBoardMessage({ to: "agent", from: "human", subject: "Yes", re: [1] }, path);
const openAsks = ({ path }: Project) => library.readBoardInbox({}, path).awaiting;
const inAnHour = () => new Date(NOON + 3_600_000);

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: NOON }));
afterEach(() => void vi.useRealTimers());

test("a change bears the clock's time, unless that is not after the previous change's", () => {
  const project = projectWithBoard();
  const times = [0, 0, -60, -120, 1].map((seconds) => {
    setClock(seconds);
    return Date.parse(add(project).createdAt) - NOON;
  });
  expect(times).toEqual([0, 1, 2, 3, 1000]);
});

test("with the clock set back, a reply closes its ask and the log keeps its order", () => {
  const project = projectWithBoard();
  add(project);
  ask(project, { item: 1 });
  setClock(-60);
  reply(project);
  setClock(-120);
  library.moveBoardItem(1, "blocked", {}, project.path);
  expect(openAsks(project)).toEqual([]);
  expect(library.readBoardLog({}, project.path)).toMatchObject([
    { kind: "created" },
    { subject: "May I?" },
    { subject: "Yes" },
    { to: "blocked" },
  ]);
});

test("a change comes after one whose writer was killed", () => {
  const project = projectWithBoard();
  killedAfterLink(() => add(project));
  setClock(-60);
  expect(Date.parse(add(project).createdAt)).toBe(NOON + 1);
});

test("on a board with no journal, such as a clone, changes come after the newest message", () => {
  const project = projectWithBoard();
  ask(project);
  project.remove(`${BOARD}/.journal`);
  setClock(-60);
  expect([add(project), add(project)].map(({ createdAt }) => Date.parse(createdAt) - NOON)).toEqual([1, 2]);
});

test("on a tracked board, changes come after mail from a machine whose clock is ahead", () => {
  const project = projectWithBoard();
  library.trackBoard(project.path);
  add(project);
  ask(project, { now: inAnHour });
  expect(Date.parse(add(project).createdAt)).toBe(inAnHour().getTime() + 1);
});

test("a time that is given is recorded as it is, and dates only what builds on it", () => {
  const project = projectWithBoard();
  add(project);
  expect(add(project, { now: inAnHour }).createdAt).toBe(inAnHour().toISOString());
  ask(project, { now: inAnHour });
  expect(library.moveBoardItem(2, "blocked", {}, project.path).updatedAt > inAnHour().toISOString()).toBe(true);
  reply(project);
  expect(openAsks(project)).toEqual([]);
  setClock(1);
  expect(Date.parse(add(project).createdAt)).toBe(NOON + 1000);
});

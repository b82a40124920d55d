import fs from "node:fs";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import * as library from "../../../src";
import { INDEXING } from "../../../src/store/index/index-files";
import { LISTING, Listing } from "../../../src/store/index/listings";
import { openBoard } from "../../../src/store/locate/board";
import { failing, intercepting, isWrite, killedAt } from "../../support/faults";
import { BOARD, type Project, projectWithBoard } from "../../support/project";

const USUAL = { ...LISTING };
const { fewestRows } = INDEXING;
const INBOX = `${BOARD}/to-worker`;

beforeEach(() => {
  LISTING.fewestNames = 3;
  // It stands still, so that a busy machine does not pass for a paused writer.
  vi.useFakeTimers({ toFake: ["Date"] });
});
afterEach(() => {
  Object.assign(LISTING, USUAL);
  INDEXING.fewestRows = fewestRows;
  vi.useRealTimers();
});

const send = ({ path }: Project, more = {}) =>
  library.sendBoardMessage({ to: "worker", from: "human", subject: "News", ...more }, path).message;
const recalled = ({ path }: Project, folder = "to-worker") =>
  Listing.of(openBoard({ cwd: path }), folder)
    ?.around(0, Infinity)
    .sort();
const listed = (project: Project, folder = "to-worker") =>
  fs
    .readdirSync(project.file(`${BOARD}/${folder}`))
    .filter((name) => name !== ".seq")
    .sort();

function longBoard() {
  const project = projectWithBoard();
  for (let count = 0; count < 4; count++) {
    library.addBoardItem({ title: "Orders" }, project.path);
    send(project);
  }
  return project;
}

const sendInterrupted = (project: Project, meanwhile) => interrupted(meanwhile, () => send(project));

/** Does `meanwhile` right after `write` has renamed its file into place, and before it has noted that. */
function interrupted(meanwhile: () => void, write: () => void) {
  let isDone = false;
  const interrupt = ({ name }, perform) => {
    const result = perform();
    if (name !== "rename" || isDone) return result;
    isDone = true;
    meanwhile();
  };
  intercepting(interrupt, write);
}

test("a send, an add and a move list no long folder", () => {
  const project = longBoard();
  const folders = [];
  const note = ({ name, path }, perform) => {
    if (name === "list") folders.push(path.slice(project.file(BOARD).length + 1));
    return perform();
  };
  intercepting(note, () => {
    library.moveBoardItem(1, "in-progress", {}, project.path);
    expect(library.addBoardItem({ title: "Cart" }, project.path).id).toBe(5);
    expect(send(project, { item: 5 }).number).toBe(5);
  });

  expect(folders).toContain(".journal/staging");
  expect(folders.filter((folder) => folder === "items" || folder === "to-worker")).toEqual([]);
  for (const folder of ["items", "to-worker"]) expect(recalled(project, folder)).toEqual(listed(project, folder));
});

test("finds each number among names of any width, and counts on from the highest message", () => {
  const project = longBoard();
  const names = ["7-a.md", "00008-b.md", "0008-c.md", "9999-d.md", "10000-e.md", "20000-notes.txt"];
  for (const name of names) project.write(`${INBOX}/${name}`, "Hello\n");
  expect([send(project).number, send(project).number]).toEqual([10001, 10002]);

  const listing = Listing.of(openBoard({ cwd: project.path }), "to-worker");
  for (const number of [0, 1, 4, 5, 7, 8, 9999, 10000, 10001, 10002, 20000, 20001]) {
    const hasNumber = (name) => Number.parseInt(name, 10) === number;
    expect(listing.around(number, number).filter(hasNumber).sort()).toEqual(listed(project).filter(hasNumber));
  }
});

test("a short folder gets no listing", () => {
  Object.assign(LISTING, USUAL);
  expect(longBoard().exists(`${BOARD}/.local/index`)).toBe(false);
});

test("a file that is added by hand right after a command counts, and the next command lists the folder anew", () => {
  const project = longBoard();
  project.write(`${INBOX}/0009-by-hand.md`, "Hello\n");
  project.write(`${BOARD}/items/0002-copy.json`, project.read(`${BOARD}/items/0002-orders.json`));

  expect(recalled(project)).toBeUndefined();
  expect(() => library.readBoardItem(2, project.path)).toThrow("has the same number");
  expect(send(project).number).toBe(10);
  expect(recalled(project)).toEqual(listed(project));
});

test("a folder's time is set back, so that a change in the same tick of a coarse clock still shows", () => {
  const project = longBoard();
  const times = [];
  const noteTime = () => times.push(fs.statSync(project.file(INBOX)).mtimeMs);
  sendInterrupted(project, noteTime);
  noteTime();
  expect(times[0] - times[1]).toBeGreaterThan(0.9);
  expect(times[0] - times[1]).toBeLessThan(2.1);
});

test("a writer that was paused does not pass off a hand edit as its own change", () => {
  const project = longBoard();
  sendInterrupted(project, () => {
    project.write(`${INBOX}/0009-by-hand.md`, "Hello\n");
    vi.advanceTimersByTime(11);
  });
  expect(recalled(project)).toContain("0009-by-hand.md");
});

test("a writer that is overtaken does not hide the message of one that was killed", () => {
  const project = longBoard();
  sendInterrupted(project, () =>
    killedAt(
      ({ name }) => name === "setModified",
      () => send(project),
    ),
  );
  expect(listed(project)).toContain("0006-news.md");
  expect(recalled(project)).toBeUndefined();
});

test("mail that came in the very instant of a send is delivered and found all the same", async () => {
  const project = longBoard();
  sendInterrupted(project, () => project.write(`${INBOX}/0009-by-hand.md`, "Hello\n"));

  const reply = { to: "human", from: "worker", subject: "Yes", re: [9] };
  expect(library.sendBoardMessage(reply, project.path).message.re).toEqual([9]);
  const { messages } = await library.watchBoard({ agent: "worker", timeoutMs: 0 }, project.path);
  expect(messages.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 9]);
});

test.each([
  ["doctor", (path) => library.examineBoard({}, path)],
  ["a view a minute later", (path) => vi.advanceTimersByTime(60_000) && library.readBoardInbox({}, path)],
])("a listing that missed a hand edit is dropped by %s", (_what, look) => {
  const project = longBoard();
  library.writeBoardCursor("worker", 4, project.path);
  INDEXING.fewestRows = 1;
  // A file gets a row only once the file system's clock has moved on.
  do library.readBoardInbox({}, project.path);
  while (!project.exists(`${BOARD}/.local/index/settled.json`));

  sendInterrupted(project, () => project.write(`${INBOX}/0006-by-hand.md`, "Hello\n"));
  expect(recalled(project)).not.toContain("0006-by-hand.md");
  look(project.path);
  expect(send(project).number).toBe(7);
});

test("an item that was renamed in the very instant of a move is found all the same", () => {
  const project = longBoard();
  const rename = () =>
    fs.renameSync(project.file(`${BOARD}/items/0002-orders.json`), project.file(`${BOARD}/items/0002-cart.json`));
  interrupted(rename, () => library.moveBoardItem(4, "blocked", {}, project.path));
  expect(recalled(project, "items")).toContain("0002-orders.json");
  expect(library.readBoardItem(2, project.path).id).toBe(2);
});

test("a file system that keeps only whole seconds gets no listing", () => {
  const inSeconds = ({ name }, perform) => {
    const result = perform();
    if (name === "stat" && result) result.mtimeMs = Math.floor(result.mtimeMs / 1000) * 1000;
    return result;
  };
  expect(intercepting(inSeconds, longBoard).exists(`${BOARD}/.local/index`)).toBe(false);
});

test("after a kill at any write of a send, the listing is right or is not believed", () => {
  const project = longBoard();
  for (let count = 0; ; count++) {
    let writes = 0;
    try {
      killedAt(
        (step) => (isWrite(step) || step.name === "setModified") && writes++ === count,
        () => send(project),
      );
    } catch (error) {
      expect([error.message, count > 8]).toEqual([expect.stringContaining("ended before"), true]);
      break;
    }
    library.readBoardStatus(project.path);
    expect(recalled(project) ?? listed(project)).toEqual(listed(project));
    send(project);
    expect(recalled(project)).toEqual(listed(project));
  }
});

test.each(["", "0001-a.md/", "0001-a.md/\0", '0001-a.md/\0["","x"', "0001-a.md/\0null", "\0\0\0"])(
  "a listing that holds %j is made anew",
  (text) => {
    const project = longBoard();
    project.write(`${BOARD}/.local/index/to-worker.listing`, text);
    expect(send(project).number).toBe(5);
    expect(recalled(project)).toEqual(listed(project));
  },
);

test("where a folder's time cannot be set, as for another user, a send works without a word", () => {
  const project = longBoard();
  const input = { to: "worker", from: "human", subject: "News" };
  const sent = failing(
    "EPERM",
    ({ name }) => name === "setModified",
    () => library.sendBoardMessage(input, project.path),
  );
  expect([sent.message.number, sent.warnings, recalled(project)]).toEqual([5, undefined, undefined]);
});

import fs from "node:fs";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import * as library from "../../../src";
import { overviewText } from "../../../src/cli/text/overview";
import { summaryOf } from "../../../src/core/mail/asks";
import { lookUpAmong } from "../../../src/core/rules/dependencies";
import { readyItems } from "../../../src/core/rules/next-move";
import { isFinished } from "../../../src/core/rules/run-rules";
import { readContents, readOpenContents, readOpenItems } from "../../../src/core/views/contents";
import { inboxViewOf } from "../../../src/core/views/inbox";
import { readLog } from "../../../src/core/views/log";
import { readOverview, readRecentOverview } from "../../../src/core/views/overview";
import { INDEXING } from "../../../src/store/index/index-files";
import { LISTING } from "../../../src/store/index/listings";
import { ITEMS, readItem, readItems } from "../../../src/store/items/item-files";
import { readBoard } from "../../../src/store/journal/snapshot";
import { openBoard } from "../../../src/store/locate/board";
import { inboxOf } from "../../../src/store/mail/inbox-files";
import { highestTaken } from "../../../src/store/series/numbering";
import { failing, intercepting, isSync, isWrite, killedAt } from "../../support/faults";
import { BOARD, type Project, projectWithBoard, repositoryWithBoard } from "../../support/project";
import { propertyRuns } from "../../support/property";

const AGENTS = ["worker", "reviewer", "human"];
const INDEX = `${BOARD}/.local/index`;
const PLAIN = { line: String, state: String, paint: (_colour, text) => text };
const USUAL = { ...INDEXING };
const USUAL_LISTING = { ...LISTING };

beforeEach(() => {
  Object.assign(INDEXING, { fewestRows: 2, fewestNewRows: 2, fewestCheckedRows: 5 });
  Object.assign(LISTING, { fewestNames: 3, mostSteps: 12 });
  // It stands still, so that two readings of a view show the same ages.
  vi.useFakeTimers({ toFake: ["Date"] });
});
afterEach(() => {
  Object.assign(INDEXING, USUAL);
  Object.assign(LISTING, USUAL_LISTING);
  vi.useRealTimers();
});

const withoutSyncs = (action) => intercepting((step, perform) => (isSync(step) ? undefined : perform()), action);

/** A file gets a row only once the file system's clock has moved on from its last change. */
function awaitTick(project: Project) {
  const tick = () => {
    project.write("../tick", "");
    return fs.statSync(project.file("../tick")).ctimeMs;
  };
  for (const start = tick(); tick() === start; );
}

function finishItem({ path }: Project, isRead = true) {
  const { id } = library.addBoardItem({ title: "Done", assignee: "worker", reviewer: "reviewer" }, path);
  for (const state of ["in-progress", "ready-for-review"] as const) library.moveBoardItem(id, state, {}, path);
  const about = { item: id, subject: `About ${id}` };
  const ask = library.sendBoardMessage({ ...about, to: "reviewer", from: "worker", ask: true }, path).message;
  const verdict = { ...about, to: "worker", from: "reviewer", verdict: "approved", re: [ask.number] } as const;
  const { number } = library.sendBoardMessage(verdict, path).message;
  if (isRead) library.writeBoardCursor("worker", number, path);
}

function oldBoard(project = projectWithBoard(), finished = 7) {
  withoutSyncs(() => {
    for (let count = 0; count < finished; count++) finishItem(project);
  });
  awaitTick(project);
  return project;
}

/** What a view gives, or its refusal, and its warnings. */
function outcome({ path }: Project, view) {
  const board = openBoard({ cwd: path });
  let result: unknown;
  try {
    result = view(board);
  } catch (error) {
    if (!(error instanceof library.WarlockError)) throw error;
    result = error.message;
  }
  return { result, warnings: [...board.warnings].sort() };
}

function withIndexHidden(_project: Project, action) {
  const hidden = ({ path }) => path.includes(INDEX);
  return failing("EACCES", hidden, action);
}

/** Each view with the index and without. */
function viewsAbout(project: Project, pick: number) {
  const inboxes = (read) => (board) => {
    const contents = read(readBoard(board));
    const openIds = contents.items.filter((item) => !isFinished(item)).map((item) => item.id);
    const aboutOpenWork = contents.messages.filter(({ item }) => openIds.includes(item)).map(summaryOf);
    return [contents.inboxes, aboutOpenWork, ...[undefined, ...AGENTS].map((agent) => inboxViewOf(contents, agent))];
  };
  const status = (read, filter) => (board) => overviewText(PLAIN, read(board, filter), "", "states" in filter);
  const ready = (read) => (board) => {
    const items = read(readBoard(board));
    return readyItems(items, "worker", lookUpAmong(items));
  };
  const bothWays = (view) => [view, (board) => withIndexHidden(project, () => view(board))];
  const log = (input) => bothWays((board) => readLog(board, input));
  const series = [ITEMS, ...AGENTS.map(inboxOf)];
  const filter = [{}, { staleAfterMs: 0 }, { states: ["todo", "in-progress"] }][pick % 3];
  const views = [
    [inboxes(readOpenContents), inboxes(readContents)],
    [status(readRecentOverview, filter), status(readOverview, filter)],
    [ready(readOpenItems), ready(readItems)],
    log({ id: 1 + (pick % 9) }),
    log({ thread: `${AGENTS[pick % 2]}/${1 + (pick % 8)}` }),
    bothWays((board) => readItem(readBoard(board), 1 + (pick % 9))),
    bothWays((board) => series.map((one) => highestTaken(readBoard(board), one))),
  ];
  // Any of them may be the first to meet a change.
  return [...views.slice(pick % views.length), ...views.slice(0, pick % views.length)];
}

function expectSameViews(project: Project, pick = 0) {
  for (const [indexed, whole] of viewsAbout(project, pick))
    expect(outcome(project, indexed)).toEqual(outcome(project, whole));
}

function filesRead(project: Project, view) {
  const files: string[] = [];
  const note = ({ name, path }, perform) => {
    if (name === "read" && /\/\d+-[^/]+$/.test(path)) files.push(path.slice(project.file(BOARD).length + 1));
    return perform();
  };
  intercepting(note, () => view(project.path));
  return files;
}

const inbox = (path) => library.readBoardInbox({ agent: "worker" }, path);

function pickFile(project: Project, folder: string, pick: number) {
  const place = `${BOARD}/${folder}`;
  const names = project.exists(place) ? fs.readdirSync(project.file(place)).filter((name) => /^\d/.test(name)) : [];
  return names.length > 0 ? `${place}/${names[pick % names.length]}` : undefined;
}

const onFile = (folderOf, change) => (project: Project, a: number, b: number) => {
  const file = pickFile(project, folderOf(b), a);
  if (file) change(project, file, b);
};
const onItem = (change) => onFile(() => "items", change);
const onMessage = (change) => onFile((pick) => `to-${AGENTS[pick % 2]}`, change);
const id = (pick: number) => 1 + (pick % 9);

const ITEM_EDITS = [
  // The same length, so that only the file's time tells.
  (text) => text.replace('"state": "approved"', '"state": "todo"    '),
  (text) => text.replace(/"state": "\S+"/, '"state": "approved"'),
  (text) => text.replace(/"updatedAt": "\d+/, '"updatedAt": "2020'),
  (text) => text.slice(0, 40),
];
const MESSAGE_EDITS = [
  (text) => text.replace(/re: .*\n/, "").replace(/VERDICT.*/, ""),
  (text) => text.replace(/item: .*/, "item: 2"),
  (text) => text.replace(/at: .*/, "ask: true\nre: 9"),
  (text) => text.slice(0, 20),
  () => "",
];

function saveOver(project: Project, file: string, text: string) {
  project.write(`${file}.tmp`, text);
  fs.renameSync(project.file(`${file}.tmp`), project.file(file));
}

function send({ path }: Project, a: number, b: number) {
  const [from, to] = [AGENTS[a % 3], AGENTS[(a + 1 + (b % 2)) % 3]];
  const ties = [{}, { re: [id(b)] }, { withdraw: [id(b)] }, { item: id(b) }, { item: id(a), re: [id(b)] }][
    (a >> 2) % 5
  ];
  library.sendBoardMessage({ from, to, subject: "Note", ask: b % 3 === 0, ...ties }, path);
}

/** Each takes two random numbers. A command may well be refused. */
const STEPS: Record<string, (project: Project, a: number, b: number) => unknown> = {
  finish: (project, a) => finishItem(project, a % 2 === 0),
  add: ({ path }, a) => library.addBoardItem({ title: "Open", after: [id(a)] }, path),
  move: ({ path }, a, b) =>
    library.moveBoardItem(id(a), library.BOARD_STATES[b % 6], { by: "worker", force: true }, path),
  close: ({ path }, a) => library.closeBoardItem(id(a), {}, path),
  take: ({ path }) => library.takeBoardItem({ by: "worker" }, path),
  send,
  sendMore: send,
  read: ({ path }, a, b) => library.writeBoardCursor(AGENTS[a % 3], b % 12, path),
  lowerCursor: (project, a, b) => project.write(`${BOARD}/cursors/${AGENTS[a % 3]}`, `${b % 4}\n`),
  editItem: onItem((project, file, b) => project.write(file, ITEM_EDITS[b % 4](project.read(file)))),
  copyItem: onItem((project, file) => project.write(file.replace(".json", "-copy.json"), project.read(file))),
  deleteItem: onItem((project, file) => project.remove(file)),
  replaceMessage: onMessage((project, file, b) => saveOver(project, file, MESSAGE_EDITS[b % 5](project.read(file)))),
  copyMessage: onMessage((project, file, b) =>
    project.write(file.replace(/\d+-[^/]*$/, `000${id(b)}-copy.md`).replace(/copy/, `copy${b}`), project.read(file)),
  ),
  deleteMessage: onMessage((project, file) => project.remove(file)),
  deleteInbox: (project, a) =>
    a % 3 === 0 && fs.rmSync(project.file(`${BOARD}/to-reviewer`), { recursive: true, force: true }),
  killSend: (project, a, b) => killedAtWrite(b % 16, () => send(project, a, b)),
  killView: ({ path }, a) => killedAtWrite(a % 4, () => inbox(path)),
  tearIndex: onFile(
    () => "items",
    (project, _file, b) => {
      const file = `${INDEX}/${["settled.json", "checks.json", "items.listing", "to-worker.listing"][b % 4]}`;
      if (project.exists(file)) project.write(file, project.read(file).slice(0, b));
    },
  ),
};

const GIT_STEPS: typeof STEPS = {
  commit: (project) => project.commitAll(),
  checkout: (project, a) => {
    const commits = project.git("rev-list", "main", "HEAD", "--", BOARD).split("\n");
    project.git("checkout", "--force", "--detach", commits[a % commits.length]);
  },
  stash: (project) => project.git("stash", "--include-untracked"),
};

function killedAtWrite(count: number, action) {
  let writes = 0;
  try {
    killedAt((step) => isWrite(step) && writes++ === count, action);
  } catch (error) {
    if (!/ended before/.test(error.message)) throw error;
  }
}

function trackedRepository() {
  const project = repositoryWithBoard();
  library.trackBoard(project.path);
  project.commitAll();
  oldBoard(project).commitAll();
  return project;
}

test.each([
  ["a default board", () => oldBoard(), STEPS, 8],
  ["a tracked board", trackedRepository, { ...STEPS, ...GIT_STEPS, checkoutMore: GIT_STEPS.checkout }, 3],
])(
  "on %s, every view is the same with the index as without",
  (_what, setUp, steps, runs) => {
    const step = fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.nat(300), fc.nat(300));
    const property = fc.property(fc.noBias(fc.array(step, { minLength: 20, maxLength: 20 })), (script) => {
      // About half of the scripts make their index in parts.
      INDEXING.filesPerPart = script[0][1] % 2 ? 3 : USUAL.filesPerPart;
      const project = setUp();
      expectSameViews(project);
      expect(project.exists(`${INDEX}/settled.json`)).toBe(true);
      for (const [name, a, b] of script) {
        try {
          withoutSyncs(() => steps[name](project, a, b));
        } catch (error) {
          if (!(error instanceof library.WarlockError)) throw error;
        }
        if (a % 4 > 0) awaitTick(project);
        if (b % 4 > 0) expectSameViews(project, a);
      }
      expectSameViews(project);
    });
    fc.assert(property, { ...propertyRuns(runs), endOnFailure: true });
  },
  600_000,
);

describe("an indexed board", () => {
  function indexedBoard() {
    const project = oldBoard();
    library.addBoardItem({ title: "Open", assignee: "worker", after: [2] }, project.path);
    awaitTick(project);
    for (const _round of ["builds", "checks"]) inbox(project.path);
    return project;
  }

  test("opens only the open work, and for a log the item's own files", () => {
    const project = indexedBoard();
    const open = ["items/0008-open.json", "items/0002-done.json"];
    expect(filesRead(project, inbox)).toEqual(open);
    expect(new Set(filesRead(project, (path) => library.readBoardLog({ id: 5 }, path)))).toEqual(
      new Set([...open, "items/0005-done.json", "to-reviewer/0005-about-5.md", "to-worker/0005-about-5.md"]),
    );
  });

  test("looks at no settled message after a send, but at all once one was saved over", () => {
    const project = indexedBoard();
    const settled = `${BOARD}/to-worker/0003-about-3.md`;
    const looksAtSettled = () => {
      const paths = [];
      intercepting(
        (step, perform) => paths.push(step.path) && perform(),
        () => inbox(project.path),
      );
      return paths.some((path) => path.endsWith(settled));
    };
    const sendNews = () => library.sendBoardMessage({ to: "worker", from: "human", subject: "News" }, project.path);

    sendNews();
    expect(looksAtSettled()).toBe(false);
    expect(inbox(project.path).unread).toMatchObject([{ number: 8 }]);

    saveOver(project, settled, "Nothing.\n");
    sendNews();
    expect(looksAtSettled()).toBe(true);
    expect(library.readBoardInbox({}, project.path).awaiting).toMatchObject([{ number: 3 }]);
  });

  test("is not saved again for the log of a settled item", () => {
    const project = indexedBoard();
    const before = project.read(`${INDEX}/settled.json`);
    library.readBoardLog({ id: 5 }, project.path);
    expect(project.read(`${INDEX}/settled.json`)).toBe(before);
  });

  test("shows settled mail again when the cursor is set back", () => {
    const project = indexedBoard();
    project.write(`${BOARD}/cursors/worker`, "5\n");
    expect(inbox(project.path).unread).toMatchObject([{ number: 6 }, { number: 7 }]);
  });

  test("knows the reply to an ask that was gone, once the ask is restored", () => {
    const project = oldBoard();
    const ask = { to: "human", from: "worker", subject: "Why", ask: true };
    library.sendBoardMessage(ask, project.path);
    library.sendBoardMessage({ to: "worker", from: "human", subject: "Because", re: [1] }, project.path);
    library.writeBoardCursor("worker", 8, project.path);
    const file = project.file(`${BOARD}/to-human/0001-why.md`);
    fs.renameSync(file, project.file("kept"));
    awaitTick(project);
    inbox(project.path);
    expect(filesRead(project, inbox)).toEqual([]);
    fs.renameSync(project.file("kept"), file);
    expect(inbox(project.path).waitingOn).toEqual([]);
  });

  test("is read through its index when it cannot be written, and shows what has changed since", () => {
    const project = indexedBoard();
    project.remove(`${BOARD}/to-worker/0003-about-3.md`);
    const asks = () => library.readBoardInbox({}, project.path);
    const view = failing("EROFS", (step) => isWrite(step) || step.name === "setModified", asks);
    expect(view).toMatchObject({ awaiting: [{ number: 3 }] });
    expect(view.warnings).toBeUndefined();
  });

  test.each(["", '{"version":2', "null", "[]", '{"version":2,"tracked":false,"items":{}}', '{"version":3}'])(
    "makes an index that holds %j anew, without a word",
    (text) => {
      const project = indexedBoard();
      for (const name of ["settled", "checks"]) project.write(`${INDEX}/${name}.json`, text);
      expectSameViews(project);
      expect(filesRead(project, inbox)).toHaveLength(2);
    },
  );

  test("shows a settled message that was written into, which its folder does not betray, within a minute", () => {
    const project = indexedBoard();
    project.write(`${BOARD}/to-worker/0003-about-3.md`, "Nothing.\n");
    vi.advanceTimersByTime(60_000);
    expect(library.readBoardInbox({}, project.path).awaiting).toMatchObject([{ number: 3 }]);
  });
});

test("a view that is stopped while it indexes a large board leaves less to read for the next", () => {
  INDEXING.filesPerPart = 7;
  const project = oldBoard();
  const stop = ({ name, path }, perform) => {
    if (name === "read" && path.endsWith("items/0007-done.json")) throw new Error("Stopped");
    return perform();
  };
  expect(() => intercepting(stop, () => inbox(project.path))).toThrow("Stopped");

  const read = filesRead(project, inbox);
  expect(read).toContain("items/0007-done.json");
  expect(read.filter((file) => /\/000[1-5]-/.test(file))).toEqual([]);
  expectSameViews(project);
  expect(filesRead(project, inbox)).toEqual([]);
});

test("a take looks at a settled item once, also when open work has finished since the index was saved", () => {
  const project = oldBoard();
  const ids = [1, 2, 3, 4].map(() => library.addBoardItem({ title: "Open" }, project.path).id);
  awaitTick(project);
  inbox(project.path);
  for (const id of ids.slice(0, 2)) library.closeBoardItem(id, {}, project.path);
  awaitTick(project);

  let looks = 0;
  const count = ({ name, path }, perform) => {
    if (name === "stat" && path.endsWith("items/0001-done.json")) looks++;
    return perform();
  };
  intercepting(count, () => library.takeBoardItem({ by: "worker" }, project.path));
  expect(looks).toBe(1);
});

test("a small board gets no index", () => {
  Object.assign(INDEXING, USUAL);
  Object.assign(LISTING, USUAL_LISTING);
  const project = oldBoard();
  inbox(project.path);
  expect(project.exists(INDEX)).toBe(false);
});

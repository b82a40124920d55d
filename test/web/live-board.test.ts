import fs from "node:fs";
import path from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { addBoardItem, initBoard, moveBoardItem, sendBoardMessage, writeBoardCursor } from "../../src";
import { readContents } from "../../src/core/views/contents";
import { disk } from "../../src/store/disk/disk";
import { readBoard } from "../../src/store/journal/snapshot";
import { openBoard } from "../../src/store/locate/board";
import { LiveBoard } from "../../src/web/live-board";
import { boardView } from "../../src/web/views/board";
import { BOARD, projectWithBoard } from "../support/project";
import { eventually } from "./support/server";

const FIRST = `${BOARD}/items/0001-first.json`;

function liveBoard() {
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.useRealTimers();
  });
  const project = projectWithBoard();
  for (const title of ["First", "Second"]) addBoardItem({ title }, project.path);
  sendBoardMessage({ to: "codex", from: "claude", subject: "Hello" }, project.path);
  const live = new LiveBoard(openBoard({ cwd: project.path }), () => {});
  onTestFinished(() => live.close());
  live.refresh();
  /** Waits until it holds just what a command would read afresh. */
  const catchesUp = () => {
    const board = openBoard({ cwd: project.path });
    const fresh = { ...readContents(readBoard(board)), warnings: [...board.warnings] };
    return eventually(() => expect(live.contents).toMatchObject(fresh));
  };
  return { project, live, catchesUp };
}

describe.each([
  ["file events alone", () => vi.useFakeTimers({ toFake: ["setInterval"] })],
  [
    "polling alone",
    () =>
      vi.spyOn(fs, "watch").mockImplementation(() => {
        throw Object.assign(new Error("System limit for number of file watchers reached"), { code: "ENOSPC" });
      }),
  ],
])("what the server holds, by %s", (_name, disableTheOther) => {
  it("follows commands and hand edits", async () => {
    disableTheOther();
    const { project, live, catchesUp } = liveBoard();
    moveBoardItem(2, "blocked", {}, project.path);
    sendBoardMessage({ to: "gemini", from: "claude", subject: "A new inbox" }, project.path);
    writeBoardCursor("codex", 1, project.path);
    await catchesUp();
    const savedOnWindows = `\ufeff${project.read(FIRST).replace("First", "Fresh").replaceAll("\n", "\r\n")}`;
    project.write(FIRST, Buffer.from(savedOnWindows, "utf16le"));
    project.remove(`${BOARD}/to-codex`);
    await catchesUp();
    expect(live.contents.items[0].title).toBe("Fresh");
  });

  it("follows a folder that was replaced whole, as by git checkout", async () => {
    disableTheOther();
    const { project, live, catchesUp } = liveBoard();
    const text = project.read(FIRST);
    project.remove(`${BOARD}/items`);
    for (const title of ["Older", "Newer"]) {
      project.write(FIRST, text.replace("First", title));
      await catchesUp();
    }
    expect(live.contents.items.map(({ title }) => title)).toEqual(["Newer"]);
  });
});

describe("what the server holds", () => {
  it("gives the same first screen from the index as from every file", () => {
    const project = projectWithBoard();
    addBoardItem({ title: "First", assignee: "claude" }, project.path);
    const item = JSON.parse(project.read(FIRST));
    for (let id = 2; id <= 150; id++) {
      const finished = { ...item, id, state: "approved", updatedAt: new Date(id * 1000).toISOString() };
      project.write(`${BOARD}/items/${id}-done.json`, JSON.stringify(finished));
    }
    sendBoardMessage({ to: "human", from: "claude", subject: "Which?", item: 7, ask: true }, project.path);
    const board = openBoard({ cwd: project.path });
    const filter = { search: "", agent: undefined, limit: 5 };
    return eventually(() => {
      const live = new LiveBoard(board, () => {});
      onTestFinished(() => live.close());
      const glance = live.atFirstGlance(filter.limit);
      expect(glance.leftOut.approved).toBeGreaterThan(100);
      expect(boardView(board, glance, filter)).toMatchObject(boardView(board, live.refresh(), filter));
    });
  });

  it("opens only the files that changed", async () => {
    const { project, live } = liveBoard();
    const read = vi.spyOn(disk, "read");
    project.run(["status", "2", "blocked"]);
    project.run(["send", "codex", "Again", "--from", "claude"]);
    await eventually(() => expect(live.contents.messages).toHaveLength(2));
    await eventually(() => expect(live.contents.items[1].state).toBe("blocked"));
    const opened = read.mock.calls.map(([file]) => path.basename(file)).filter((name) => /^\d+-/.test(name));
    expect(new Set(opened)).toEqual(new Set(["0002-second.json", "0002-again.md"]));
  });

  it("finds a commit in one poll when no event comes, wherever its item is", () => {
    vi.useFakeTimers({ toFake: ["setInterval"] });
    const { project, live } = liveBoard();
    for (let id = 3; id <= 300; id++)
      project.write(`${BOARD}/items/${id}-copy.json`, project.read(FIRST).replace('"id": 1', `"id": ${id}`));
    // Nothing here yields, so no event is heard.
    vi.advanceTimersToNextTimer();
    moveBoardItem(290, "blocked", {}, project.path);
    moveBoardItem(200, "blocked", {}, project.path);
    vi.advanceTimersToNextTimer();
    expect(live.contents.items.filter(({ state }) => state === "blocked")).toMatchObject([{ id: 200 }, { id: 290 }]);
  });

  it("warns of a damaged or doubled file for just as long as it is so", async () => {
    const { project, live, catchesUp } = liveBoard();
    const text = project.read(FIRST);
    project.write(FIRST, "{");
    await catchesUp();
    expect(live.contents.warnings).toEqual([expect.stringContaining("0001-first.json")]);
    project.write(FIRST, text);
    project.write(`${BOARD}/items/0001-twin.json`, text);
    await catchesUp();
    expect(live.contents.warnings).toEqual([expect.stringContaining("has the same number")]);
    project.remove(`${BOARD}/items/0001-twin.json`);
    await catchesUp();
    expect(live.contents.warnings).toEqual([]);
  });

  it("outlives its board, and takes up a new one in its place", async () => {
    const { project, live, catchesUp } = liveBoard();
    project.remove(".warlock");
    await eventually(() => expect(live.contents.warnings).toEqual([expect.stringContaining("board init")]));
    initBoard(project.path);
    addBoardItem({ title: "First" }, project.path);
    await catchesUp();
  });
});

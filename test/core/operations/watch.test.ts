import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readBoardCursor, watchBoard } from "../../../src";
import { waitForMail } from "../../../src/core/operations/watch";
import { disk } from "../../../src/store/disk/disk";
import { openBoard } from "../../../src/store/locate/board";
import { send } from "../../support/items";
import { BIN, BOARD, projectWithBoard, ROOT } from "../../support/project";

const numbersOf = ({ messages }) => messages.map(({ number }) => number);

afterEach(() => vi.restoreAllMocks());

function boardWithMail(count, fields = {}) {
  const project = projectWithBoard();
  for (let sent = 0; sent < count; sent++) send(project, fields);
  return project;
}

describe("the cursor", () => {
  test("rises to the highest number returned, and --since never lowers it", () => {
    const project = boardWithMail(3);
    expect(project.json(["watch", "reviewer", "--since", "2"])).toMatchObject({ messages: [{ number: 3 }], cursor: 3 });
    expect(project.json(["watch", "reviewer", "--since", "0", "--limit", "1"])).toMatchObject({
      messages: [{ number: 1 }],
      cursor: 3,
    });
    expect(project.read(`${BOARD}/cursors/reviewer`)).toBe("3\n");
  });

  test("moves only past what --limit lets through", () => {
    const project = boardWithMail(3);
    expect(project.json(["watch", "reviewer", "--limit", "2"])).toMatchObject({
      messages: [{ number: 1 }, { number: 2 }],
      cursor: 2,
    });
    expect(numbersOf(project.json(["watch", "reviewer", "--limit", "2"]))).toEqual([3]);
  });

  test.each([[["--json"]], [[]]])("stays, quietly, when stdout is closed (%j)", async (flags) => {
    const project = projectWithBoard();
    const { child, done } = project.start(["watch", "reviewer", ...flags]);
    child.stdout.destroy();
    await once(child.stdout, "close");
    send(project);
    expect(await done).toMatchObject({ exit: 1, stderr: "" });
    expect(readBoardCursor("reviewer", project.path)).toBe(0);
  });

  test("stays until a slow reader has all of the output", async () => {
    const body = "x".repeat(4_000_000);
    const project = boardWithMail(1, { body });
    const child = spawn(process.execPath, [BIN, "watch", "reviewer", "--json"], { cwd: project.path });
    const closed = once(child, "close");
    await once(child.stdout, "readable");
    expect(readBoardCursor("reviewer", project.path)).toBe(0);
    expect(JSON.parse(Buffer.concat(await child.stdout.toArray()).toString()).messages[0].body).toBe(body);
    await closed;
    expect(readBoardCursor("reviewer", project.path)).toBe(1);
  });

  test("stays when it cannot be written, and the mail comes with a warning", () => {
    const project = boardWithMail(1);
    project.remove(`${BOARD}/cursors`);
    project.write(`${BOARD}/cursors`, "a file where the folder belongs");
    expect(project.json(["watch", "reviewer"])).toMatchObject({
      exit: 0,
      messages: [{ number: 1 }],
      cursor: 0,
      warnings: [expect.stringContaining("will come again")],
    });
  });
});

describe("waking", () => {
  test.each(["broken", "silent"])("mail arrives when file events are %s", async (mode) => {
    const project = projectWithBoard();
    const preload = path.join(ROOT, "test/support/scripts/no-file-events.cjs");
    const { output, done } = project.start(["watch", "reviewer", "--json"], {
      env: { NODE_OPTIONS: `--require "${preload}"`, FILE_EVENTS: mode },
    });
    await expect.poll(() => output.stderr, { timeout: 30_000 }).toContain("subscribed");
    send(project);
    const { exit, stdout } = await done;
    expect([exit, numbersOf(JSON.parse(stdout))]).toEqual([0, [1]]);
  });

  test.each([true, false])("file events wake it without the poll (the board has a journal: %s)", async (hasJournal) => {
    const project = projectWithBoard();
    if (!hasJournal) project.remove(`${BOARD}/.journal`);
    const watchers = () => process.getActiveResourcesInfo().filter((name) => name === "FSEventWrap").length;
    await expect.poll(watchers, { timeout: 30_000 }).toBe(0);
    const watching = watchBoard({ agent: "reviewer", intervalMs: 3_600_000 }, project.path);
    await expect.poll(watchers, { timeout: 30_000 }).toBeGreaterThan(0);
    await project.jsonLater(["send", "reviewer", "Hi", "--from", "implementer"]);
    expect(numbersOf(await watching)).toEqual([1]);
  });

  test("a wait that stops listening at each event, so as to exit sooner, listens again after mail for another", async () => {
    const project = projectWithBoard();
    const watchers = () => process.getActiveResourcesInfo().filter((name) => name === "FSEventWrap").length;
    await expect.poll(watchers, { timeout: 30_000 }).toBe(0);
    const input = { agent: "reviewer", intervalMs: 3_600_000 };
    const waiting = waitForMail(openBoard({ cwd: project.path }), input, { exitsAfter: true });
    for (const to of ["tester", "tester", "reviewer"]) {
      await expect.poll(watchers, { timeout: 30_000 }).toBeGreaterThan(0);
      await project.jsonLater(["send", to, "Hi", "--from", "implementer"]);
    }
    expect(numbersOf((await waiting).mail)).toEqual([1]);
  });

  test("a message written by hand, outside the journal, arrives too", async () => {
    const project = projectWithBoard();
    const watching = watchBoard({ agent: "reviewer" }, project.path);
    project.write(`${BOARD}/to-reviewer/0001-note.md`, "No head at all.\n");
    expect((await watching).messages).toMatchObject([{ number: 1, from: "", to: "reviewer", body: "No head at all." }]);
  });

  test("mail arrives after the inbox and its cursor were deleted under the watcher", async () => {
    const project = boardWithMail(2);
    await watchBoard({ agent: "reviewer" }, project.path);
    const watching = watchBoard({ agent: "reviewer" }, project.path);
    for (const folder of ["to-reviewer", "cursors"]) project.remove(`${BOARD}/${folder}`);
    for (let sent = 0; sent < 3; sent++) send(project);
    expect(numbersOf(await watching)).toEqual([1, 2, 3]);
  });

  test("a listing that misses a message is taken again, up to its highest number", async () => {
    const project = boardWithMail(4);
    const inbox = project.file(`${BOARD}/to-reviewer`);
    const partial = [["0001-hello.md", "0003-hello.md"]];
    vi.spyOn(disk, "list").mockImplementation(
      (folder) => (folder === inbox && partial.pop()) || fs.readdirSync(folder),
    );
    expect(numbersOf(await watchBoard({ agent: "reviewer" }, project.path))).toEqual([1, 2, 3]);
  });
});

describe("ending", () => {
  test.each(["0", "0.05"])("--timeout %s gives exit 3, and names the agent and the board", (timeout) => {
    const project = projectWithBoard();
    const { exit, stdout } = project.run(["watch", "--json", "--timeout", timeout], { as: "reviewer" });
    expect(exit).toBe(3);
    expect(Object.entries(JSON.parse(stdout))).toEqual([
      ["ok", false],
      ["code", "WL7404"],
      ["message", expect.stringMatching(`reviewer.*${project.file(BOARD)}`)],
      ["timedOut", true],
    ]);
  });

  test("an abort resolves with no messages", async () => {
    const project = projectWithBoard();
    const controller = new AbortController();
    const watching = watchBoard({ agent: "reviewer", signal: controller.signal }, project.path);
    controller.abort();
    send(project);
    expect(await watching).toEqual({ agent: "reviewer", messages: [], cursor: 0 });
  });

  test("a deleted board ends the wait", async () => {
    const project = projectWithBoard();
    const watching = watchBoard({ agent: "reviewer", intervalMs: 5 }, project.path);
    project.remove(".warlock");
    await expect(watching).rejects.toMatchObject({ code: "WL7401" });
  });
});

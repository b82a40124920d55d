import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as library from "../../../src";
import { sleep } from "../../../src/store/disk/sleep";
import { slotExists } from "../../../src/store/journal/journal";
import { transact } from "../../../src/store/journal/transaction";
import { openBoard } from "../../../src/store/locate/board";
import { intercepting, isLink, systemError } from "../../support/faults";
import { BOARD, type Project, projectWithBoard, ROOT } from "../../support/project";
import { add, refusal, send, skipSleeps, subjects } from "../steps";

describe("a slow writer", () => {
  test("wins beside two quick ones that never rest", async () => {
    const project = projectWithBoard();
    const quick = `for (;;) require(process.argv[1]).writeBoardCursor(process.argv[2], Date.now() * 1000 + (globalThis.n = (globalThis.n | 0) + 1))`;
    const rivals = ["a", "b"].map((name) => startScript(project, quick, name));
    await vi.waitUntil(() => project.exists(`${BOARD}/cursors/a`) && project.exists(`${BOARD}/cursors/b`), 60_000);
    let attempts = 0;
    transact(openBoard({ cwd: project.path }), (change) => {
      attempts++;
      // Far longer than a quick writer's whole transaction, and than the shortest turn.
      sleep(250);
      // The first attempt loses, even on a machine that has held up both rivals.
      for (let left = 10_000; left > 0 && attempts === 1 && !slotExists(change.board, change.slot + 1); left--)
        sleep(5);
      change.write("cursors/slow", "1\n");
    });
    expect(rivals.map(({ exitCode }) => exitCode)).toEqual([null, null]);
    await Promise.all(rivals.map(stop));
    expect(project.read(`${BOARD}/cursors/slow`)).toBe("1\n");
    expect(attempts).toBeGreaterThan(1);
  });

  test("with a 10 MB body stages it only until it has its turn", () => {
    const project = projectWithBoard();
    const turns = project.file(`${BOARD}/.journal/turns`);
    let stagings = 0;
    const beatUnlessClaimed = (operation, perform) => {
      if (operation.detail?.length > 10_000_000) stagings++;
      if (isLink(operation) && !(fs.existsSync(turns) && fs.readdirSync(turns).length > 0)) add(project);
      return perform();
    };
    const message = { to: "human", from: "agent", subject: "Large", body: "x".repeat(10_000_000) };
    intercepting(beatUnlessClaimed, () => library.sendBoardMessage(message, project.path));
    expect(stagings).toBe(4);
    expect(subjects(project)).toEqual(["Large"]);
    expect(fs.readdirSync(turns)).toEqual([]);
  });

  test("that loses for 30 s gets WL7406, and is told that nothing landed", () => {
    const project = projectWithBoard();
    skipSleeps();
    const started = Date.now();
    const alwaysLose = (operation, perform) => {
      if (!isLink(operation)) return perform();
      vi.advanceTimersByTime(1000);
      throw systemError("EEXIST", operation);
    };
    expect(() => intercepting(alwaysLose, () => send(project))).toThrow(refusal("WL7406", "30 s. Nothing was changed"));
    expect(Date.now() - started).toBeGreaterThanOrEqual(30_000);
    expect(subjects(project)).toEqual([]);
  });

  test.each([
    ["lapses", 2_000, 2_000],
    ["is ignored, if a wrong clock dated it far ahead", 3_600_000, 0],
  ])("that died leaves a claim that %s", (_how, aheadMs, waitMs) => {
    const project = projectWithBoard();
    skipSleeps();
    const started = Date.now();
    const claim = `${BOARD}/.journal/turns/${started - 1}-dead`;
    project.write(claim, "");
    fs.utimesSync(project.file(claim), 0, (started + aheadMs) / 1000);
    send(project);
    expect(Math.abs(Date.now() - started - waitMs)).toBeLessThan(50);
  });
});

function startScript(project: Project, script: string, ...args: string[]) {
  const child = spawn(process.execPath, ["-e", script, ROOT, ...args], { cwd: project.path, stdio: "inherit" });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

function stop(child) {
  child.kill("SIGKILL");
  return once(child, "exit");
}

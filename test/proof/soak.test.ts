import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { audit } from "../../bench/soak/audit.mjs";
import { bodyOf, Ledger, ledgerWriter } from "../../bench/soak/ledger.mjs";
import { sendBoardMessage } from "../../src";
import { BOARD, emptyProject, projectWithBoard, ROOT } from "../support/project";

test("a small soak passes", () => {
  const args = ["bench/soak/run.mjs", "--writers", "3", "--changes", "300", "--signals", "6", "--minutes", "1"];
  const env = { ...process.env, TMPDIR: emptyProject().path };
  const { stdout } = spawnSync(process.execPath, args, { cwd: ROOT, env, encoding: "utf8" });
  // So short a run says nothing about fair shares.
  for (const fault of ["lost", "doubled", "torn", "reordered", "never delivered", "unexpected errors"]) {
    expect(stdout).toMatch(new RegExp(`^${fault} +0$`, "m"));
  }
  expect(Number(stdout.match(/^acknowledged changes +(\d+)$/m)[1])).toBeGreaterThanOrEqual(300);
});

const [FIRST, SECOND] = [`${BOARD}/to-left/0001-w-1.md`, `${BOARD}/to-left/0002-w-2.md`];

function swap(project) {
  const [first, second] = [project.read(FIRST), project.read(SECOND)];
  project.write(FIRST, second);
  project.write(SECOND, first);
}

test.each([
  ["lost", (project) => project.remove(SECOND)],
  ["doubled", (project) => project.write(`${BOARD}/to-left/0003-w-2.md`, project.read(SECOND))],
  ["torn", (project) => fs.truncateSync(project.file(SECOND), project.read(SECOND).length - 4)],
  ["reordered", swap],
  ["never delivered", (_project, ledger) => ledger.delivered.delete("left/2")],
])("the soak's audit notices a message that is %s", (fault, spoil) => {
  const project = projectWithBoard();
  const [ledger, record] = [new Ledger(project.path), ledgerWriter(project.path)];
  for (const number of [1, 2]) {
    const token = `w.${number}`;
    record({ event: "begin", token, to: ["left"] });
    sendBoardMessage({ to: "left", from: "w", subject: token, body: bodyOf(token) }, project.path);
    record({ event: "done", token, name: "w", ms: 1 });
    record({ event: "mail", token, name: "left", number });
  }
  ledger.catchUp();
  expect(Object.values(audit(project.path, ledger))).toEqual([0, 0, 0, 0, 0]);
  spoil(project, ledger);
  expect(audit(project.path, ledger)[fault]).toBeGreaterThan(0);
});

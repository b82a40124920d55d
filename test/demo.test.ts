import { execFileSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { readBoardItem } from "../src";
import { emptyProject, ROOT } from "./support/project";

test("the demo goes through a rejection to approval, and leaves its files", () => {
  const env = { ...process.env, TMPDIR: emptyProject().path };
  const output = execFileSync(process.execPath, ["docs/demo/play.mjs"], { cwd: ROOT, env, encoding: "utf8" });
  const project = path.resolve(output.match(/The files are in (.*)/)[1], "../..");
  const round = ["in-progress", "ready-for-review"];
  expect(readBoardItem(1, project).history.map(({ to }) => to)).toEqual([
    "todo",
    ...round,
    "changes-requested",
    ...round,
    "approved",
  ]);
  expect(output).toContain("### Item 1: Add the orders module");
});

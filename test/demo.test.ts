import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { listBoardItems } from "../src";
import { emptyProject, ROOT } from "./support/project";

test("the demo goes through a rejection to approval, and through a night to the morning's status and history", () => {
  const options = { cwd: ROOT, env: { ...process.env, TMPDIR: emptyProject().path }, timeout: 110_000 };
  const output = execFileSync(process.execPath, ["docs/demo/play.mjs"], options).toString();
  const [reviewed, ...night] = listBoardItems(output.match(/files are in (.*)/)[1]);

  const round = ["in-progress", "ready-for-review"];
  expect(reviewed.history.map(({ to }) => to)).toEqual(["todo", ...round, "changes-requested", ...round, "approved"]);
  expect(output).toContain("### Item 1: Add the orders module");

  expect(night.map(({ state }) => state)).toEqual(["approved", "approved", "blocked", "approved"]);
  const [status, history] = output.split("$ board status\n")[1].split("$ git log");
  expect(status).toContain("Make it faster");
  expect(night.map(({ title }) => history.includes(title))).toEqual([true, true, false, true]);
});

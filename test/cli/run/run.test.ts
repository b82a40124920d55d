import fs from "node:fs";
import { expect, test } from "vitest";
import { projectWithBoard, ROOT } from "../../support/project";

test("`board run` lists its commands, and a wrong one is an envelope", () => {
  const project = projectWithBoard();
  expect(project.run(["run", "--help"]).stdout).toMatch(/run init.*run wait.*run reset/s);
  expect(project.json(["run", "nxt"])).toMatchObject({
    exit: 1,
    code: null,
    message: expect.stringContaining("board run next"),
  });
  expect(project.json(["run", "next"])).toMatchObject({ exit: 1, code: "WL7407" });
  expect(project.json(["run", "wait", "--bogus"])).toMatchObject({ exit: 1, code: null });
});

test("the five actions load none of the runs' code", () => {
  const holdsEngine = (action) => fs.readFileSync(`${ROOT}/dist/actions/${action}.js`, "utf8").includes("attempt-lost");
  expect(["init", "add", "status", "send", "watch", "run"].filter(holdsEngine)).toEqual(["run"]);
});

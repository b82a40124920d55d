import fs from "node:fs";
import { expect, test } from "vitest";
import { listLiveBoardRuns } from "../../../src";
import { started } from "../../runs/shop";
import { BOARD } from "../../support/project";

test("doctor finds a run without its limits", async () => {
  const { project } = await started("do");
  const file = `${BOARD}/runs/1/run.json`;
  project.write(file, project.read(file).replace('"limits"', '"limit"'));
  expect(JSON.stringify(project.json(["doctor"]).problems)).toContain("settings.limits");
});

test.each([
  ["outputs", '"outputs": {}', '"outputs": []'],
  ["revision", /"revision": \d+/, '"revision": 1e999'],
])("a run whose %s could not be saved again is damaged", async (key, found, wrong) => {
  const { project } = await started("do");
  const file = `${BOARD}/runs/1/run.json`;
  project.write(file, project.read(file).replace(found, wrong));
  expect(project.json(["run", "next", "1"]).message).toContain(`invalid "${key}"`);
});

test("a damaged run is named, and a lost list of live runs is made good", async () => {
  const { project } = await started("do");
  project.remove(`${BOARD}/runs/live`);
  await started("do", project);
  expect(listLiveBoardRuns(project.path).map(({ item }) => item)).toEqual([1, 2]);
  project.write(`${BOARD}/runs/1/run.json`, "{}");
  expect(project.json(["run", "next", "1"])).toMatchObject({
    code: "WL7405",
    message: expect.stringContaining("runs/1/run.json"),
  });
  expect(project.json(["doctor"]).problems).toMatchObject([{ file: `${BOARD}/runs/1/run.json` }]);
});

test("a run follows its item's file when that is renamed", async () => {
  const task = await started("do");
  fs.renameSync(
    task.project.file(`${BOARD}/items/0001-totals.json`),
    task.project.file(`${BOARD}/items/0001-sums.json`),
  );
  expect([(await task.pass()).status, task.item.state]).toEqual(["done", "ready-for-review"]);
});

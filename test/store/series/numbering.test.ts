import fs from "node:fs";
import { expect, test } from "vitest";
import { ITEMS } from "../../../src/store/items/item-files";
import { readBoard } from "../../../src/store/journal/snapshot";
import { openBoard } from "../../../src/store/locate/board";
import { eachNewestFirst } from "../../../src/store/series/numbering";
import { BOARD, projectWithBoard } from "../../support/project";
import { add } from "../steps";

function longSeries() {
  const project = projectWithBoard();
  project.write(`${BOARD}/items/.seq/0500`, "");
  expect([add(project).id, add(project).id]).toEqual([501, 502]);
  return project;
}

test("a long series gives no number again whose file was deleted", () => {
  const project = longSeries();
  project.remove(`${BOARD}/items/0502-orders.json`);
  expect(add(project).id).toBe(503);
});

test("a long series goes on above a reservation that was made later, far ahead", () => {
  const project = longSeries();
  const timeOf = (name) => fs.statSync(project.file(`${BOARD}/items/.seq/${name}`)).ctimeMs;
  // Made anew until the file system's clock has ticked.
  do {
    fs.rmSync(project.file(`${BOARD}/items/.seq/0900`), { force: true });
    project.write(`${BOARD}/items/.seq/0900`, "");
  } while (timeOf("0900") === timeOf("0502"));
  expect(add(project).id).toBe(901);
});

test("files are listed newest first by number, across gaps and past four digits", () => {
  const project = projectWithBoard();
  const numbers = [100_000, 10_000, 9999, 9936, 9935, 70, 1, 0];
  for (const name of [...numbers.map((number) => `${number}-a`), "1e9-a", "2.5-a"])
    project.write(`${BOARD}/items/${name}.json`, "");
  const snapshot = readBoard(openBoard({ cwd: project.path }));
  expect(Array.from(eachNewestFirst(snapshot, ITEMS), ({ number }) => number)).toEqual(numbers);
});

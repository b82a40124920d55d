import { expect, test } from "vitest";
import { projectWithBoard } from "../../support/project";
import { eventOf, LOG, saying } from "../events";

test("doctor reports a host whose hooks keep failing, until one of its sessions starts well", () => {
  const project = projectWithBoard();
  const fail = () => project.run(["hook", "cursor"], { input: "" });
  const start = (host) => project.run(["hook", host], { input: eventOf(project, host, "start") });
  const problems = () => project.json(["doctor"]).problems;

  fail();
  expect(problems()).toEqual([]);
  fail();
  fail();
  start("claude");
  expect(problems()).toMatchObject([
    {
      file: LOG,
      problem: saying(/hooks of cursor keep failing: 3 times.*No event/),
      remedy: saying(/board setup cursor/),
    },
  ]);

  start("cursor");
  expect(problems()).toEqual([]);
});

test("errors of long ago are no problem now", () => {
  const project = projectWithBoard();
  project.write(LOG, '2020-01-01T00:00:00.000Z cursor as cursor: "Unexpected end of JSON input"\n'.repeat(5));
  expect(project.json(["doctor"]).problems).toEqual([]);
});

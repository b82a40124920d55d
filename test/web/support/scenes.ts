import { expect } from "vitest";
import { addBoardItem, moveBoardItem, readBoardItem } from "../../../src";
import { projectWithBoard, repositoryWithBoard } from "../../support/project";
import { eventually } from "./server";

export function withItem(states = [], project = projectWithBoard(), reviewer = "reviewer") {
  addBoardItem({ title: "Paginate", assignee: "claude", reviewer }, project.path);
  for (const state of states) moveBoardItem(1, state, {}, project.path);
  const item = () => readBoardItem(1, project.path);
  const becomes = (expected: object) => eventually(() => expect(item()).toMatchObject(expected));
  return { project, item, becomes };
}

/** An item that claude works on, on a branch, and that the person reviews. `before` are the files on main. */
export function withWork(before = {}) {
  const project = repositoryWithBoard();
  const commit = (files: Record<string, string | Buffer | null>, tree = project) => {
    for (const [name, text] of Object.entries(files)) text === null ? tree.remove(name) : tree.write(name, text);
    return tree.commitAll();
  };
  commit(before);
  project.git("switch", "-c", "work");
  const submit = (files = {}) => {
    const id = commit(files);
    expect(project.json(["submit", "1", "--by", "claude"]).ok).toBe(true);
    return id;
  };
  return { ...withItem(["in-progress"], project, "human"), commit, submit };
}

/** A run with a step of each of these types. A type that comes twice needs an id, as in "approve:again". */
export function withRun(types: string[], check = "true") {
  const project = repositoryWithBoard();
  const flows = { test: types.map((step) => ({ id: step.split(":").at(-1), type: step.split(":")[0] })) };
  const checks = { default: [{ name: "unit", run: check }] };
  project.write("board.config.json", JSON.stringify({ checks, flows, limits: { failedChecks: 1 } }));
  project.commitAll();
  project.git("switch", "-c", "work");
  addBoardItem({ title: "Round once", assignee: "claude", reviewer: "human" }, project.path);
  const run = (...args: string[]) => project.json(["run", ...args]);
  expect(run("start", "1", "--flow", "test").ok).toBe(true);
  const handIn = (output: object) => expect(run("done", "--output", JSON.stringify(output)).ok).toBe(true);
  const implement = () => {
    project.write("cart.test.js", "test");
    const commit = project.commitAll();
    handIn({ summary: "Done", filesChanged: ["cart.test.js"], testsAdded: ["cart.test.js"] });
    return commit;
  };
  const reaches = (expected: object) =>
    eventually(() => expect(readBoardItem(1, project.path).run).toMatchObject(expected));
  return { project, run, handIn, implement, reaches };
}

export function numberedLines(count: number, word = "line") {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
}

import { expect, onTestFinished, test } from "vitest";
import { addBoardItem, closeBoardItem, moveBoardItem, readBoardInbox } from "../../../src";
import { INDEXING } from "../../../src/store/index/index-files";
import { BOARD, repositoryWithBoard } from "../../support/project";

test("approved work that is not on its base stays in sight, however old, until git says that it is merged", () => {
  const usual = { ...INDEXING };
  onTestFinished(() => void Object.assign(INDEXING, usual));
  INDEXING.fewestRows = 2;

  const project = repositoryWithBoard();
  const { path } = project;
  const fork = project.git("rev-parse", "HEAD");
  project.git("checkout", "-b", "orders");
  project.write("orders.js", "");
  const commit = project.commitAll();
  project.git("checkout", "main");
  addBoardItem({ title: "Orders" }, path);
  for (const state of ["in-progress", "ready-for-review", "approved"] as const)
    moveBoardItem(1, state, { commit }, path);
  const file = `${BOARD}/items/0001-orders.json`;
  project.write(file, JSON.stringify({ ...JSON.parse(project.read(file)), work: { base: "main", fork, commit } }));
  for (let count = 0; count < 6; count++) closeBoardItem(addBoardItem({ title: "Newer" }, path).id, {}, path);

  const notLanded = () => readBoardInbox({ agent: "human" }, path).notLanded;
  expect([notLanded(), notLanded()]).toMatchObject(Array(2).fill([{ id: 1, command: `git merge ${commit}` }]));
  expect(project.exists(`${BOARD}/.local/index/settled.json`)).toBe(true);
  expect(project.run(["status"]).stdout).toMatch(/#1 .*approved, not on main.*Not shown: 1 older/s);

  project.git("merge", commit);
  expect(notLanded()).toBeUndefined();
  expect(project.run(["status"]).stdout).toContain("Not shown: 2 older");
  expect(project.run(["status", "--all"]).stdout).toMatch(/#1 .*Orders +\(on main\)/);
});

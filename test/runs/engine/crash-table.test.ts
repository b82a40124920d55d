import { beforeEach } from "vitest";
import { addBoardItem, initBoard, startBoardRun } from "../../../src";
import { editItem } from "../../../src/core/operations/edit";
import { record } from "../../../src/runs/engine/record";
import { readRunAndItem } from "../../../src/runs/engine/run-and-item";
import { askPerson } from "../../../src/runs/operations/hand-in";
import { resetRun } from "../../../src/runs/operations/person";
import { transact } from "../../../src/store/journal/transaction";
import { openBoard } from "../../../src/store/locate/board";
import { crashTable } from "../../support/crash-table";
import type { Project } from "../../support/project";
import { REVIEWED, shop } from "../shop";

let project: Project;

// The table restores the whole project for each fault, so git's files stay a level above it.
beforeEach(async () => {
  const repository = shop(REVIEWED);
  repository.remove(".warlock");
  project = repository.in("app");
  initBoard(project.path);
  addBoardItem({ title: "Totals", assignee: "imp", reviewer: "reviewer" }, project.path);
  await startBoardRun({ id: 1, flow: "reviewed", worktree: true }, project.path);
});

const happen = (board, ...occurrences) => {
  for (const one of occurrences) transact(board, (change) => record(change, readRunAndItem(change, 1), one, null));
};
const atCheck = ({ path }) =>
  happen(openBoard({ cwd: path }), { kind: "handed-in", tip: "abc", output: {} }, { kind: "claimed" });
const PASSED = { kind: "gate-ended", attempt: 1, outcome: { result: "passed", reason: "test passed" } };

crashTable(() => project, {
  "a gate's result, with its move and its request for review": {
    given: atCheck,
    change: ({ board }) => happen(board, PASSED),
  },
  "a question that also takes up a changed task": {
    given: (scene) => {
      atCheck(scene);
      editItem(openBoard({ cwd: scene.path }), { id: 1, body: "New" });
    },
    change: ({ board }) => askPerson(board, { id: 1, question: "Which?" }),
  },
  "run ask": ({ board }) => askPerson(board, { id: 1, question: "Why?" }),
  "run reset": ({ board }) => resetRun(board, { id: 1 }, { isPerson: true }),
});

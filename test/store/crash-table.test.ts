import { addItem } from "../../src/core/operations/add";
import { markReadUpTo } from "../../src/core/operations/cursor";
import { init } from "../../src/core/operations/init";
import { transact } from "../../src/store/journal/transaction";
import { crashTable } from "../support/crash-table";
import { BOARD, projectWithBoard } from "../support/project";
import { send } from "./steps";

const HELLO = { number: 1, from: "agent", at: "2030-01-01T12:00:00.000Z", subject: "Hello" };

/** In as much of a repository as the board looks at, so that its exclude file is part of what is compared. */
function boardInRepository() {
  const project = projectWithBoard();
  project.write(".git/HEAD", "ref: refs/heads/main\n");
  project.write(".git/info/exclude", "*.log\n");
  send(project);
  return project;
}

function trackedBoard() {
  const project = projectWithBoard();
  init({ cwd: project.path }, { track: true });
  send(project);
  return project;
}

crashTable(trackedBoard, {
  "add on a tracked board": ({ board }) => addItem(board, { title: "Orders" }),
  "cursor on a tracked board": ({ board }) => transact(board, (change) => markReadUpTo(change, "human", 1, [HELLO])),
});

crashTable(boardInRepository, {
  "protecting an older board from git": {
    given(project) {
      project.remove(`${BOARD}/.git/HEAD`);
      project.write(".git/info/exclude", "*.log\n");
    },
    change: ({ board }) => board,
    isRepeatable: true,
  },
});

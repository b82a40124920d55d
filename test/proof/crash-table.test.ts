import { expect, test, vi } from "vitest";
import { addItem } from "../../src/core/operations/add";
import { commentOnItem } from "../../src/core/operations/comment";
import { raiseCursor } from "../../src/core/operations/cursor";
import { examine } from "../../src/core/operations/doctor";
import { editItem } from "../../src/core/operations/edit";
import { init } from "../../src/core/operations/init";
import { moveItem } from "../../src/core/operations/move";
import { sendMessage } from "../../src/core/operations/send";
import { WarlockError } from "../../src/errors";
import { closeItem } from "../../src/runs/backlog/close";
import { submitItem } from "../../src/runs/backlog/submit";
import { takeWorkAtOnce } from "../../src/runs/backlog/take";
import { openBoard } from "../../src/store/locate/board";
import { Scene } from "../support/crash-scene";
import { crashTable, Trial } from "../support/crash-table";
import { isLink, killedAfterLink, killedAt } from "../support/faults";
import { BOARD, emptyProject, projectWithBoard } from "../support/project";

const COMMIT = "c0ffee".padEnd(40, "0");
// Starting git at each of several hundred crash points would take most of the time.
vi.mock("../../src/git/git", () => ({ resolveCommit: () => COMMIT }));

const request = { to: "reviewer", from: "implementer", subject: "Ready", body: "Please look." };
const answer = { to: "implementer", from: "reviewer", subject: "Review", body: "Why." };
const verdict = ({ board }) => sendMessage(board, { ...answer, item: 1, verdict: "approved" });
const open = (project) => openBoard({ cwd: project.path });

/** Item 1 is under review, item 2 is free, and the reviewer has one ask. */
function busyProject() {
  const project = projectWithBoard();
  const board = open(project);
  addItem(board, { title: "Orders", assignee: "implementer", reviewer: "reviewer" });
  addItem(board, { title: "Invoices" });
  for (const state of ["in-progress", "ready-for-review"] as const) moveItem(board, { id: 1, state });
  sendMessage(board, { ...request, item: 1, ask: true });
  return project;
}

function deleteReadInbox(project) {
  raiseCursor(open(project), "reviewer", 1);
  project.remove(`${BOARD}/to-reviewer`);
}

crashTable(busyProject, {
  add: ({ board }) => addItem(board, { title: "Refunds", body: "All of them.", after: [2] }),
  move: ({ board }) => moveItem(board, { id: 2, state: "blocked", note: "No access" }),
  send: ({ board }) => sendMessage(board, request),
  verdict,
  "several recipients": ({ board }) => sendMessage(board, { ...request, to: "reviewer,tester" }),
  cursor: ({ board }) => raiseCursor(board, "reviewer", 1),
  take: ({ board }) => takeWorkAtOnce(board, { by: "worker" }),
  edit: ({ board }) => editItem(board, { id: 2, title: "Bills", assignee: "tester", after: [1] }),
  "edit that keeps a body and tells two agents": {
    given: (project) => editItem(open(project), { id: 1, body: "Old" }),
    change: ({ board }) => editItem(board, { id: 1, body: "New", by: "lead" }),
  },
  submit: {
    given: (project) => moveItem(open(project), { id: 1, state: "changes-requested" }),
    change: ({ board }) => submitItem(board, { id: 1, note: "Mended" }),
  },
  "close, with a dependent and two agents to tell": {
    given: (project) => editItem(open(project), { id: 2, after: [1] }),
    change: ({ board }) => closeItem(board, { id: 1, reason: "Not needed" }),
  },
  comment: ({ board }) => commentOnItem(board, { id: 1, text: "Chose a cursor" }),
  "reply that asks back": ({ board }) => sendMessage(board, { ...answer, re: [1], ask: true }),
  withdrawal: ({ board }) => sendMessage(board, { ...request, withdraw: [1] }),
  "offer of a commit": ({ board }) => sendMessage(board, { ...request, item: 1, commit: "HEAD" }),
  "send to a deleted inbox": { given: deleteReadInbox, change: ({ board }) => sendMessage(board, request) },
  "first commit of a clone": { given: (project) => project.remove(`${BOARD}/.journal`), change: verdict },
});

const initialise = (track) => ({ isRepeatable: true, change: ({ cwd }) => init({ cwd }, { track }) });
crashTable(emptyProject, { init: initialise(false) });
crashTable(projectWithBoard, { "init --track": initialise(true) });

function fix({ cwd }) {
  const { problems } = examine({ cwd }, { fix: true });
  if (problems.length > 0) throw new WarlockError("WL7405", JSON.stringify(problems));
}

const repairOf = (given) => ({ given, change: fix, isRepeatable: true });
const finishing = (given) => ({ given, change: ({ board }) => raiseCursor(board, "reviewer", 0), isRepeatable: true });

function editByHandAfterCrash(project) {
  killedAfterLink(() => verdict({ board: open(project) }));
  const file = `${BOARD}/items/0001-orders.json`;
  project.write(file, project.read(file).replace("Orders", "Orders, by hand"));
}

crashTable(busyProject, {
  "doctor --fix of a cursor": repairOf((project) => project.write(`${BOARD}/cursors/reviewer`, "9\n")),
  "doctor --fix of a hole": repairOf((project) => project.remove(`${BOARD}/.journal/4`)),
  "doctor --fix of staged files": repairOf((project) => killedAt(isLink, () => verdict({ board: open(project) }))),
  "keeping a hand edit": finishing(editByHandAfterCrash),
});

test.each([
  ["a staged file", ({ name }) => name === "syncFile"],
  ["the staging folder", ({ name, path }) => name === "syncFolder" && path.endsWith("/staging")],
  ["the journal", ({ name, path }) => name === "syncFolder" && path.endsWith("/.journal")],
  ["the items", ({ name, path }) => name === "syncFolder" && path.endsWith("/items")],
  ["a new inbox's parent", ({ name, path }) => name === "syncFolder" && path.endsWith("/.")],
])("the power-cut check fails when the sync of %s is left out", (_what, omit) => {
  const trial = new Trial(new Scene(busyProject()), { change: verdict });
  expect(() => trial.powerCuts(omit)).toThrow(/power cut/);
});

// Calls the library for the benchmark, which stays small by leaving that to this process.
// Each message names a call; the answer is its time, and when it ended on the clock that all processes share.
import * as library from "../../dist/index.js";

const cwd = process.argv[2];
const body = "A finding, with its file and line. ".repeat(88);
const clockMs = () => Number(process.hrtime.bigint()) / 1e6;
const newItem = () => library.addBoardItem({ title: "Next" }, cwd).id;

/** Each prepares, untimed, and returns the call to time. */
const CALLS = {
  readBoardItem: () => () => library.readBoardItem(3, cwd),
  readBoardStatus: () => () => library.readBoardStatus(cwd),
  readBoardOverview: () => () => library.readBoardOverview({}, cwd),
  readBoardInbox: () => () => library.readBoardInbox({ agent: "implementer" }, cwd),
  readBoardLog: () => () => library.readBoardLog({ id: 3 }, cwd),
  addBoardItem: () => () => library.addBoardItem({ title: "Add the orders module" }, cwd),
  moveBoardItem:
    (id = newItem()) =>
    () =>
      library.moveBoardItem(id, "blocked", {}, cwd),
  takeBoardItem:
    (id = newItem()) =>
    () =>
      library.takeBoardItem({ id, by: "worker" }, cwd),
  editBoardItem:
    (id = newItem()) =>
    () =>
      library.editBoardItem(id, { assignee: "tester" }, cwd),
  commentOnBoardItem:
    (id = newItem()) =>
    () =>
      library.commentOnBoardItem(id, "Chose a cursor", {}, cwd),
  submitBoardItem() {
    const { id } = library.addBoardItem({ title: "Next", assignee: "worker", reviewer: "reviewer" }, cwd);
    library.takeBoardItem({ id, by: "worker" }, cwd);
    return () => library.submitBoardItem(id, { by: "worker" }, cwd);
  },
  closeBoardItem:
    (id = newItem()) =>
    () =>
      library.closeBoardItem(id, {}, cwd),
  sendBoardMessage: () => () =>
    library.sendBoardMessage({ to: "reviewer", from: "implementer", subject: "Ready", body }, cwd),
  watchBoard: () => () => library.watchBoard({ agent: "reviewer" }, cwd),
};

process.on("message", async (name) => {
  const call = CALLS[name]();
  const started = clockMs();
  await call();
  const ended = clockMs();
  process.send({ ms: ended - started, ended });
});

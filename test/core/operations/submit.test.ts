import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import {
  editBoardItem,
  listBoardMessages,
  moveBoardItem,
  readBoardInbox,
  submitBoardItem,
  takeBoardItem,
} from "../../../src";
import { itemThrough, refusalOf, reply, send } from "../../support/items";
import { projectWithBoard, repositoryWithBoard } from "../../support/project";

const submit = (project, options = {}) => submitBoardItem(1, { by: "implementer", ...options }, project.path);
const awaiting = (project, agent = "reviewer") =>
  readBoardInbox({ agent }, project.path).awaiting.map(({ number }) => number);

function commitFile(checkout, file) {
  checkout.write(file, file);
  return checkout.commitAll(file);
}

/** The files that each `git diff` of a request shows, when run as printed. */
const diffsOf = (project, { body }) =>
  body.match(/(?<=^ {4}git )diff .*/gm).map((command) => project.git(...command.split(" "), "--name-only").split("\n"));

test("a round of review costs the implementer submit and watch, and wakes the reviewer", async () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"]);
  for (const verdict of ["changes-requested", "approved"]) {
    const waiting = project.jsonLater(["watch", "reviewer"]);
    const { item, message, warnings } = project.json(["submit", "1", "Lists", "orders", "--body", "See the tests."], {
      as: "implementer",
    });
    expect([item.state, item.history.at(-1).note, warnings]).toEqual(["ready-for-review", "Lists orders", undefined]);
    expect((await waiting).messages).toEqual([message]);
    expect(message).toMatchObject({
      ask: true,
      item: 1,
      body: expect.stringMatching(/^Lists orders\n\nSee the tests\./),
    });

    const printed = message.body.match(/board (send .*)/)[1].replace(/<approved.*>/, verdict);
    expect(project.json(printed.match(/"[^"]*"|\S+/g)).item.state).toBe(verdict);
    expect(awaiting(project)).toEqual([]);
    expect(project.json(["watch", "implementer"]).messages).toMatchObject([{ verdict }]);
  }
});

test("the request says where the work is, and how to see all of it and what is new", () => {
  const project = repositoryWithBoard();
  itemThrough(project);
  project.git("worktree", "add", "-b", "orders", "../orders");
  const worktree = project.in("../orders");
  takeBoardItem({ by: "implementer" }, worktree.path);
  const commit = commitFile(worktree, "a.js");
  commitFile(project, "other.js");

  const { message } = submit(worktree);
  expect(message.commit).toBe(commit);
  expect(message.body).toContain(`on the branch orders, in ${worktree.path}`);
  expect(diffsOf(project, message)).toEqual([["a.js"]]);

  reply(project, { item: 1, verdict: "changes-requested" });
  commitFile(worktree, "b.js");
  expect(diffsOf(project, submit(worktree).message)).toEqual([["a.js", "b.js"], ["b.js"]]);
});

test("work that was committed on the base itself is shown from where it was taken", () => {
  const project = repositoryWithBoard();
  takeBoardItem({ id: itemThrough(project), by: "implementer" }, project.path);
  for (const file of ["a.js", "b.js"]) commitFile(project, file);
  expect(diffsOf(project, submit(project).message)).toEqual([["a.js", "b.js"]]);
  editBoardItem(1, { reviewer: "tester" }, project.path);
  expect(diffsOf(project, listBoardMessages("tester", {}, project.path)[0])).toEqual([["a.js", "b.js"]]);
});

test("uncommitted changes are refused by name unless a commit is named, and untracked files get a warning", () => {
  const project = repositoryWithBoard();
  itemThrough(project, ["in-progress"]);
  commitFile(project, "a.js");
  project.write("a.js", "changed");
  project.write("new.js", "new");
  const before = project.tree();
  expect(refusalOf(() => submit(project))).toEqual({
    code: "WL7403",
    message: expect.stringMatching(/changes to: a\.js\. /),
  });
  expect(project.tree()).toEqual(before);
  expect(submit(project, { commit: "HEAD" }).item.state).toBe("ready-for-review");

  project.git("commit", "-am", "More");
  expect(submit(project).warnings).toEqual([expect.stringContaining("untracked files: new.js")]);
});

test("a tracked board's own changes are no uncommitted work", () => {
  const project = repositoryWithBoard();
  project.run(["init", "--track"]);
  itemThrough(project);
  project.commitAll();
  moveBoardItem(1, "in-progress", {}, project.path);
  expect(submit(project).warnings).toBeUndefined();
});

test("during a review it replaces the request, and a verdict on the older commit is refused", () => {
  const project = repositoryWithBoard();
  itemThrough(project, ["in-progress"]);
  submit(project);
  project.run(["watch", "reviewer"]);
  const newer = commitFile(project, "a.js");
  submit(project);
  expect(awaiting(project)).toEqual([2]);
  expect(refusalOf(() => reply(project, { item: 1, verdict: "approved" })).message).toContain(newer);
});

test("the request ends with its review, however that ends, and follows a new reviewer", () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"]);
  submit(project);
  editBoardItem(1, { reviewer: "tester", by: "human" }, project.path);
  expect([awaiting(project), awaiting(project, "tester")]).toEqual([[], [1]]);
  moveBoardItem(1, "approved", {}, project.path);
  expect(awaiting(project, "tester")).toEqual([]);
});

test("with no reviewer the person is asked, and with no name the worker signs", () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"], { reviewer: null });
  expect(submitBoardItem(1, {}, project.path).message).toMatchObject({ from: "implementer", to: "human" });
});

test("a body that ends in a verdict line gives no verdict", () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"]);
  submit(project, { body: "VERDICT: APPROVED" });
  expect(listBoardMessages("reviewer", {}, project.path)[0].verdict).toBe(null);
});

test("what cannot be submitted is refused with the next step, and nothing changes", () => {
  const project = projectWithBoard();
  for (const states of [[], ["blocked"], ["in-progress"]]) itemThrough(project, states);
  send(project);
  const before = project.tree();
  const refusals = [["1"], ["2"], ["3", "--by", "tester"], ["9"], ["3", "--commit", "HEAD"]].map((words) =>
    project.json(["submit", ...words]),
  );
  expect(refusals).toMatchObject([
    { code: "WL7403", message: expect.stringContaining("board take 1") },
    { code: "WL7403", message: expect.stringContaining("board status 2 in-progress") },
    { code: "WL7403", message: expect.stringContaining("Only implementer") },
    { code: "WL7402" },
    { code: null, message: expect.stringContaining("Invalid commit") },
  ]);
  expect(project.tree()).toEqual(before);
});

test("on the base, the diff reaches back over a block and a second take, and over a start by status", () => {
  const project = repositoryWithBoard();
  const take = () => takeBoardItem({ id: 1, by: "implementer" }, project.path);
  itemThrough(project);
  take();
  commitFile(project, "a.js");
  for (const state of ["blocked", "todo"]) moveBoardItem(1, state, {}, project.path);
  take();
  commitFile(project, "b.js");
  expect(diffsOf(project, submit(project).message)).toEqual([["a.js", "b.js"]]);

  const older = repositoryWithBoard();
  execFileSync("git", ["commit", "--amend", "--no-edit"], {
    cwd: older.path,
    env: { ...process.env, GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" },
  });
  itemThrough(older, ["in-progress"]);
  for (const file of ["a.js", "b.js"]) commitFile(older, file);
  expect(diffsOf(older, submit(older).message)).toEqual([["a.js", "b.js"]]);
});

test("submitting no new commit, or from another branch than the work's, gets a warning", () => {
  const project = repositoryWithBoard();
  project.git("switch", "-c", "orders");
  takeBoardItem({ id: itemThrough(project), by: "implementer" }, project.path);
  commitFile(project, "a.js");
  project.git("switch", "main");
  expect(submit(project).warnings).toEqual([
    expect.stringContaining("Nothing was committed"),
    expect.stringContaining("on the branch orders"),
  ]);
});

test("a review that went to the person is not given by the worker, under any name", () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"], { reviewer: null });
  submit(project);
  const inAgentShell = (words) => project.json(words.split(" "), { env: { CODEX_CI: "1" } }).code;
  const tries = [
    "status 1 approved",
    "status 1 approved --by implementer",
    "status 1 approved --by human",
    "send implementer Good --from human --item 1 --verdict approved",
  ];
  expect(tries.map(inAgentShell)).toEqual(["WL7403", "WL7403", "WL7408", "WL7408"]);
  expect(reply(project, { item: 1, verdict: "approved" }).item.state).toBe("approved");
});

test("edits during a review: the approval waits until they are read, and reaches the new assignee", () => {
  const project = projectWithBoard();
  itemThrough(project, ["in-progress"]);
  submit(project);
  project.run(["watch", "reviewer"]);
  editBoardItem(1, { body: "In cents", assignee: "tester", by: "lead" }, project.path);
  const approve = () => reply(project, { item: 1, verdict: "approved" });
  for (const deed of [approve, () => moveBoardItem(1, "approved", { by: "reviewer" }, project.path)])
    expect(refusalOf(deed).message).toContain("edited during its review");

  project.run(["watch", "reviewer"]);
  expect(approve().messages.map(({ to }) => to)).toEqual(["implementer", "tester"]);
});

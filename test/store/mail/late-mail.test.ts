import { expect, test } from "vitest";
import * as library from "../../../src";
import { waitForMail } from "../../../src/core/operations/watch";
import { openBoard } from "../../../src/store/locate/board";
import { failing, isLink } from "../../support/faults";
import { BOARD, emptyProject, type Project, repositoryWithBoard } from "../../support/project";
import { add, send } from "../steps";

const watch = ({ path }: Project, more = {}) =>
  library.watchBoard({ agent: "human", timeoutMs: 0, ...more }, path).then(
    ({ messages }) => messages.map(({ number, subject }) => `${number} ${subject}`),
    (error) => error.code,
  );
const unread = ({ path }: Project) => library.readBoardInbox({ agent: "human" }, path).unread.map((m) => m.subject);

function trackedBoard() {
  const project = repositoryWithBoard();
  library.trackBoard(project.path);
  add(project);
  send(project, "First");
  project.commitAll();
  return project;
}

/** Both clones have sent a message 2, and this one has read its own. */
async function diverged(theirs = "Theirs") {
  const project = trackedBoard();
  const clone = emptyProject();
  clone.git("clone", project.path, ".");
  send(clone, theirs);
  clone.commitAll();
  send(project, "Ours");
  project.commitAll();
  await watch(project);
  project.git("fetch", clone.path, "main");
  return project;
}

async function merged() {
  const project = await diverged();
  project.git("merge", "--no-edit", "FETCH_HEAD");
  return project;
}

test.each([[["stash", "-u"]], [["stash", "--all"]], [["clean", "-fdx"]]])(
  "after git %j, no number is given again",
  (command) => {
    const project = trackedBoard();
    expect([add(project).id, send(project).message.number]).toEqual([2, 2]);
    project.git(...command);
    expect([add(project).id, send(project).message.number]).toEqual([3, 3]);
  },
);

test("two branches take different numbers, and mail from the other is delivered after the merge", async () => {
  const project = trackedBoard();
  project.git("checkout", "-b", "side");
  send(project, "Side");
  project.commitAll();
  project.git("checkout", "main");
  send(project, "Main");
  project.commitAll();
  expect(await watch(project)).toEqual(["1 First", "3 Main"]);
  project.git("merge", "--no-edit", "side");
  expect(await watch(project)).toEqual(["2 Side"]);
});

test("a pulled message with a number that was read is unread, and is delivered once, before newer mail", async () => {
  const project = await merged();
  send(project, "Newer");
  expect(unread(project)).toEqual(["Theirs", "Newer"]);
  expect(await watch(project, { limit: 1 })).toEqual(["2 Theirs"]);
  expect(await watch(project)).toEqual(["3 Newer"]);
  expect([await watch(project), unread(project)]).toEqual(["WL7404", []]);
});

test("so is one that replaces a read message under the same file name", async () => {
  const project = await diverged("Ours");
  project.git("reset", "--hard", "FETCH_HEAD");
  expect([await watch(project), await watch(project)]).toEqual([["2 Ours"], "WL7404"]);
});

test("read mail that git takes away and brings back stays read", async () => {
  const project = trackedBoard();
  send(project, "Second");
  await watch(project);
  project.git("stash", "-u");
  send(project, "Third");
  expect(await watch(project)).toEqual(["3 Third"]);
  project.git("stash", "pop");
  expect(await watch(project)).toBe("WL7404");
});

test("moving the cursor by number does not pass over it", async () => {
  const project = await merged();
  library.writeBoardCursor("human", send(project, "Newer").message.number, project.path);
  expect(await watch(project)).toEqual(["2 Theirs"]);
});

test("where an earlier release noted no deliveries, both messages with the number come", async () => {
  const project = await merged();
  project.remove(`${BOARD}/cursors/.delivered`);
  expect([await watch(project), await watch(project)]).toEqual([["2 Ours", "2 Theirs"], "WL7404"]);
});

test("it comes again if it could not be marked as read", async () => {
  const project = await merged();
  const board = openBoard({ cwd: project.path });
  const { markRead } = await waitForMail(board, { agent: "human", timeoutMs: 0 });
  failing("ENOSPC", isLink, markRead);
  await expect(waitForMail(board, { agent: "human", timeoutMs: 0 }), "but not to the same follower").rejects.toThrow(
    "No new message",
  );
  expect(await watch(project)).toEqual(["2 Theirs"]);
});

import { expect, test } from "vitest";
import { addBoardItem, listBoardMessages, sendBoardMessage } from "../../src";
import { killedAfterLink } from "../support/faults";
import { BOARD, emptyProject, projectWithBoard } from "../support/project";
import { requireTool, SANDBOX, withReadOnly } from "../support/sandbox";

const sandboxed = (as?: string) => ({ as, through: SANDBOX });

test("the review loop passes with each command in its own PID namespace and no network", async (context) => {
  requireTool(context, SANDBOX);
  const project = emptyProject();
  const succeed = (as, ...args) => expect(project.json(args, sandboxed(as))).toMatchObject({ exit: 0 });
  succeed("human", "init");
  succeed("human", "add", "Orders", "--assignee", "implementer", "--reviewer", "reviewer");
  for (const verdict of ["changes-requested", "approved"]) {
    const request = project.jsonLater(["watch"], sandboxed("reviewer"));
    for (const state of ["in-progress", "ready-for-review"]) succeed("implementer", "status", "1", state);
    succeed("implementer", "send", "reviewer", "Ready", "--item", "1");
    expect((await request).messages).toMatchObject([{ subject: "Ready" }]);
    const answer = project.jsonLater(["watch"], sandboxed("implementer"));
    succeed("reviewer", "send", "implementer", "Review", "--item", "1", "--verdict", verdict);
    expect((await answer).messages).toMatchObject([{ verdict }]);
  }
  expect(project.json(["status", "1"], sandboxed()).item.state).toBe("approved");
  succeed("human", "doctor");
});

test("commands that all have the same pid race on init, mail and one cursor, and none fails", async (context) => {
  requireTool(context, SANDBOX);
  const project = emptyProject();
  const race = async (argsOf) => {
    const racers = Array.from({ length: 6 }, (_, index) => project.jsonLater(argsOf(index), sandboxed("agent")));
    expect(await Promise.all(racers)).toMatchObject(Array(6).fill({ exit: 0 }));
  };
  await race(() => ["init"]);
  await race((index) => ["send", "human", `Message ${index}`]);
  await race((index) => ["watch", "human", "--since", "0", "--limit", String(index + 1)]);
  expect(new Set(listBoardMessages("human", {}, project.path).map(({ subject }) => subject)).size).toBe(6);
  expect(project.read(`${BOARD}/cursors/human`)).toBe("6\n");
});

function readOnlyBoard(context) {
  const project = projectWithBoard();
  const options = { as: "agent", through: withReadOnly(project.file(BOARD)) };
  requireTool(context, options.through);
  addBoardItem({ title: "Orders" }, project.path);
  const send = (subject) => sendBoardMessage({ to: "agent", from: "human", subject, item: 1 }, project.path);
  send("First");
  return { project, send, json: (...args) => project.json(args, options) };
}

test("reading commands give the same on a read-only board", (context) => {
  const { project, json } = readOnlyBoard(context);
  for (const args of [["status"], ["status", "1"], ["inbox", "agent"], ["log"], ["status", "1", "--until", "todo"]]) {
    expect(json(...args)).toEqual({ ...project.json(args), exit: 0 });
  }
});

test("watch on a read-only board prints the mail, and says that it will come again", (context) => {
  const { json } = readOnlyBoard(context);
  expect(json("watch")).toMatchObject({
    exit: 0,
    messages: [{ subject: "First" }],
    cursor: 0,
    warnings: [expect.stringContaining("will come again")],
  });
});

test("a reader of a read-only board sees a change whose writer was killed just after it landed", (context) => {
  const { json, send } = readOnlyBoard(context);
  killedAfterLink(() => send("Second"));
  expect(json("watch").messages).toMatchObject([{ subject: "First" }, { subject: "Second" }]);
});

test("a write to a read-only board gives WL7406, and names the folder to allow", (context) => {
  const { project, json } = readOnlyBoard(context);
  const writes = ["add More", "status 1 blocked", "send human Hi", "take", "comment 1 Hi", "edit 1 --title New"];
  for (const command of writes) {
    expect(json(...command.split(" ")), command).toMatchObject({
      exit: 1,
      code: "WL7406",
      landed: false,
      message: expect.stringContaining(`Allow access to the folder ${project.file(BOARD)} `),
    });
  }
  expect(json("doctor")).toMatchObject({
    code: "WL7405",
    problems: [{ file: BOARD, problem: "cannot be written (EROFS)" }],
  });
});

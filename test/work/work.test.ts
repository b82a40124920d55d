import fs from "node:fs";
import { expect, test } from "vitest";
import { addBoardItem, readBoardCursor, readBoardItem, sendBoardMessage, takeBoardItem } from "../../src";
import { closeItem } from "../../src/runs/backlog/close";
import { retryRun } from "../../src/runs/operations/person";
import { openBoard } from "../../src/store/locate/board";
import { shop, started } from "../runs/shop";
import { pathWithBoard } from "../support/guide";
import { isRunning } from "../support/processes";
import { BOARD, projectWithBoard, repositoryWithBoard } from "../support/project";
import { FAST_CLOCK, linesOf, mailTo, until } from "./support";

const add = (project, more = {}) => addBoardItem({ title: "Totals", ...more }, project.path).id;
const stateOf = (project, id) => readBoardItem(id, project.path).state;
const SUBMIT = 'board submit "$WARLOCK_ITEM" Done';

function start(project, exec, flags = ["--timeout", "0"], agent = "ann") {
  const env = { ...FAST_CLOCK, PATH: pathWithBoard() };
  return project.start(["work", agent, "--json", "--exec", exec, ...flags], { env });
}

/** Runs the loop until it is idle, and gives its lines. */
async function workUntilIdle(project, exec, flags = [], agent = "ann") {
  const { exit, stdout, stderr } = await start(project, exec, ["--timeout", "0", ...flags], agent).done;
  expect([exit, stderr], stdout).toEqual([3, ""]);
  return linesOf(stdout).filter(({ event }) => event && event !== "idle");
}

const messagesOf = (events, kind) => events.filter(({ event }) => event === kind).map(({ message }) => message);

test("mail and asks come first, then reviews, its own work, and the next item", async () => {
  const project = projectWithBoard();
  const [free, own, theirs] = [add(project), add(project), add(project, { reviewer: "ann" })];
  takeBoardItem({ id: own, by: "ann" }, project.path);
  takeBoardItem({ id: theirs, by: "bob" }, project.path);
  project.run(["submit", String(theirs)], { as: "bob" });
  sendBoardMessage({ to: "ann", from: "bob", subject: "Which table?", ask: true }, project.path);
  sendBoardMessage({ to: "ann", from: "bob", subject: "News" }, project.path);

  // It runs the commands of its prompt, with the blanks filled in.
  const obey =
    "grep -o '`board [^`]*' | cut -c2- | grep -v -- --ask | sed 's/<approved|changes-requested>/approved/' | sh -e";
  expect(messagesOf(await workUntilIdle(project, obey), "started")).toEqual([
    "started the reading of 1 message",
    "started the answer to message 2",
    `started the review of item ${theirs}`,
    `started the work on item ${own}`,
    `started the work on item ${free}`,
  ]);
  expect([free, own, theirs].map((id) => stateOf(project, id))).toEqual([
    "ready-for-review",
    "ready-for-review",
    "approved",
  ]);
  expect(readBoardCursor("ann", project.path)).toBe(3);
});

test("no title or mail reaches the prompt, the environment or the loop's own lines", async () => {
  const project = projectWithBoard();
  const item = add(project, { title: "$(touch made) THEIRS", body: "THEIRS" });
  sendBoardMessage({ to: "ann", from: "bob", subject: "THEIRS", body: "THEIRS", item, ask: true }, project.path);
  const events = await workUntilIdle(project, "cat >> seen; env | sort >> seen");
  expect(project.read("seen")).toMatch(/^WARLOCK_AGENT=ann$.*^WARLOCK_ITEM=1$/ms);
  expect(project.read("seen") + JSON.stringify(events)).not.toContain("THEIRS");
  expect(project.exists("made")).toBe(false);
});

test("it takes no third item while two wait for an agent, and those that wait for a person do not count", async () => {
  const project = projectWithBoard();
  const ids = [add(project, { reviewer: "human" }), add(project), add(project), add(project), add(project)];
  const askOnTwo = `if [ "$WARLOCK_ITEM" = 2 ]; then board send human Which --item 2 --ask; else ${SUBMIT}; fi`;
  await workUntilIdle(project, askOnTwo, ["--reviewer", "bob"]);

  const inReview = "ready-for-review";
  expect(ids.map((id) => stateOf(project, id))).toEqual([inReview, "in-progress", inReview, inReview, "todo"]);
  expect(ids.map((id) => readBoardItem(id, project.path).reviewer)).toEqual(["human", "bob", "bob", "bob", null]);

  sendBoardMessage({ to: "ann", from: "human", subject: "That one", re: [2] }, project.path);
  const events = await workUntilIdle(project, `cat > prompt; board watch --timeout 0; ${SUBMIT}`);
  expect(messagesOf(events, "started")).toEqual(["started the work on item 2"]);
  expect(project.read("prompt")).toContain("First read your new mail");
});

test("work of every kind that does not move in three turns goes to the person, and stays there", async () => {
  const project = projectWithBoard();
  const [own, theirs] = [add(project), add(project, { reviewer: "ann" })];
  takeBoardItem({ id: theirs, by: "bob" }, project.path);
  project.run(["submit", String(theirs)], { as: "bob" });
  sendBoardMessage({ to: "ann", from: "bob", subject: "Which table?", ask: true }, project.path);
  sendBoardMessage({ to: "ann", from: "bob", subject: "News" }, project.path);

  const events = await workUntilIdle(project, '[ "$WARLOCK_ITEM" != 1 ] || board comment 1 "Still trying"');
  expect([messagesOf(events, "started").length, messagesOf(events, "set-aside").length]).toEqual([12, 4]);
  const inbox = project.json(["inbox", "human"]);
  expect(inbox.items).toMatchObject([
    { id: own, state: "blocked", reason: expect.stringContaining("without an error 3 times") },
    { id: theirs, state: "ready-for-review" },
  ]);
  expect(mailTo("human", project).map(({ item }) => item)).toEqual([null, null, theirs, own]);
  expect(project.json(["inbox", "bob"]).waitingOn).toMatchObject([{ to: "human", item: theirs }]);
  expect(await workUntilIdle(project, "false")).toEqual([]);
});

test("while the command fails it takes no new item, tells the person once, and then goes on", async () => {
  const project = projectWithBoard();
  const ids = [add(project), add(project)];
  const events = await workUntilIdle(project, `echo SECRET; echo >> tries; [ $(wc -l < tries) -gt 5 ] && ${SUBMIT}`);

  const turn = (end) => ["started", end];
  expect(events.map(({ event }) => event)).toEqual([
    "took",
    ...Array(5).fill(turn("failed")).flat(),
    ...turn("ended"),
    "took",
    ...turn("ended"),
  ]);
  expect(ids.map((id) => stateOf(project, id))).toEqual(["ready-for-review", "ready-for-review"]);
  const told = mailTo("human", project).filter(({ item }) => !item);
  expect(told).toMatchObject([
    { subject: "The command of ann keeps failing", body: expect.not.stringContaining("SECRET") },
    { withdraw: [1] },
  ]);
  expect(project.read(told[0].body.match(/log: (.*)\)/)[1])).toContain("\nSECRET\n");
});

test("work on which the command fails is set aside once other work has succeeded", async () => {
  const project = projectWithBoard();
  const ids = [add(project), add(project)];
  for (const id of ids) takeBoardItem({ id, by: "ann" }, project.path);
  const events = await workUntilIdle(project, `[ "$WARLOCK_ITEM" = 2 ] && ${SUBMIT}`);
  expect(messagesOf(events, "failed")).toHaveLength(3);
  expect(ids.map((id) => stateOf(project, id))).toEqual(["blocked", "ready-for-review"]);
});

test("a command past its time limit is ended, which counts as a failure", async () => {
  const project = projectWithBoard();
  add(project);
  const { output } = start(project, "sleep 600", ["--time-limit", "1"]);
  await until(() =>
    expect(mailTo("human", project)).toMatchObject([{ body: expect.stringContaining("timed out after 1 s") }]),
  );
  expect(output.stdout).toContain('"event":"failed"');
});

test("a second loop for one agent is refused, and a killed one is replaced at once with its mail unread", async () => {
  const project = projectWithBoard();
  const first = start(project, "board watch --timeout 0; sleep 600 & echo $! > pid; wait", []);
  await until(() => expect(first.output.stdout).toContain("idle"));
  expect(project.json(["work", "ann", "--exec", "true"])).toMatchObject({
    exit: 1,
    message: expect.stringContaining(String(first.child.pid)),
  });

  sendBoardMessage({ to: "ann", from: "bob", subject: "News" }, project.path);
  await until(() => expect(project.read("pid")).toContain("\n"));
  first.child.kill("SIGKILL");
  await first.done;
  await until(() => expect(isRunning(Number(project.read("pid")))).toBe(false));

  await workUntilIdle(project, "board watch --timeout 0 > read");
  expect([project.read("read"), readBoardCursor("ann", project.path)]).toEqual([expect.stringContaining("News"), 1]);
  expect(project.json(["doctor"]).problems).toEqual([]);
});

test("an item whose set-up fails is set aside, and no output of the set-up reaches the board", async () => {
  const project = repositoryWithBoard();
  const setup = ['echo SECRET; [ "$WARLOCK_ITEM" != 1 ]'];
  project.write("board.config.json", JSON.stringify({ setup, checks: { default: [{ name: "test", run: "true" }] } }));
  project.commitAll();
  const ids = [add(project, { flow: "do" }), add(project, { flow: "do" })];
  await workUntilIdle(project, 'pwd > "$WARLOCK_MAIN_CHECKOUT/cwd"; board run ask Which');

  expect(ids.map((id) => stateOf(project, id))).toEqual(["blocked", "in-progress"]);
  expect(project.read("cwd").trim()).toBe(project.file(".worktrees/2"));
  expect(project.run(["log"]).stdout).not.toContain("SECRET");
});

test("a config that is broken for a while does not end the loop", async () => {
  const project = repositoryWithBoard();
  const id = add(project);
  takeBoardItem({ id, by: "ann" }, project.path);
  project.write("board.config.json", '{ "defaultFlow": "do", }');
  project.commitAll();
  const { done } = start(project, SUBMIT);
  await until(() =>
    expect(mailTo("human", project)).toMatchObject([{ body: expect.stringContaining("not valid JSON") }]),
  );

  project.remove("board.config.json");
  project.commitAll();
  expect([(await done).exit, stateOf(project, id)]).toEqual([3, "ready-for-review"]);
});

test("mail that comes during a turn on something else gets its own turn, even if the command has read it", async () => {
  const project = projectWithBoard();
  add(project);
  const exec = `[ -z "$WARLOCK_ITEM" ] || { board send ann News --from bob; ${SUBMIT}; }; board watch --timeout 0`;
  const started = messagesOf(await workUntilIdle(project, exec), "started");
  expect(started).toEqual(["started the work on item 1", "started the reading of 1 message"]);
});

test("the person is told of an item that its agent blocks", async () => {
  const project = projectWithBoard();
  add(project);
  await workUntilIdle(project, 'board status 1 blocked --note "No such table"');
  expect(mailTo("human", project)).toMatchObject([{ item: 1, body: expect.stringContaining("No such table") }]);
});

test("an item without a run does not go back and forth all night", async () => {
  const project = projectWithBoard();
  const id = add(project, { reviewer: "bob" });
  const exec = `${SUBMIT}; board send ann No --item 1 --verdict changes-requested --from bob`;
  expect(messagesOf(await workUntilIdle(project, exec), "started")).toHaveLength(5);
  expect(project.json(["inbox", "human"]).items).toMatchObject([{ id, reason: expect.stringContaining("5 times") }]);

  project.run(["status", "1", "todo"]);
  await workUntilIdle(project, SUBMIT);
  expect(stateOf(project, id)).toBe("ready-for-review");
});

test("a run goes on after the person has retried it, and given the verdict that its reviewer never gave", async () => {
  const project = shop({ defaultFlow: "change" });
  const id = add(project);
  const asAnn = (exec) => workUntilIdle(project, exec, ["--gates", "--reviewer", "bob"]);
  await asAnn("true");
  expect(stateOf(project, id)).toBe("blocked");

  retryRun(openBoard({ cwd: project.path }), { id }, { isPerson: true });
  await asAnn(`echo sum > cart.js; git add cart.js; git commit -m Sum; ${SUBMIT}`);
  expect(messagesOf(await workUntilIdle(project, "true", [], "bob"), "set-aside")).toHaveLength(1);

  expect(project.json(["inbox", "human"]).items[0].reason).toMatch(/git diff \w{12} \w{12}/);
  const [{ command }] = project.json(["inbox", "human"]).awaiting;
  project.run([], { env: { PATH: pathWithBoard() }, through: ["sh", "-c", command.replace(/<.*>/, "approved")] });
  expect(messagesOf(await asAnn("board watch"), "cleaned")).toHaveLength(1);
  expect(project.read("cart.js")).toBe("sum\n");
});

test("a failing base gets one fix, and once the person has merged it, an idle loop goes on by itself", async () => {
  const project = shop({ defaultFlow: "change" }, { bug: "" });
  const ids = [add(project), add(project)];
  const fix = `git rm bug; git commit -m Fix; board run done --output '{"result":"fixed","reason":"A bug"}'`;
  const implement = `echo sum > $WARLOCK_ITEM.js; git add .; git commit -m Sum; ${SUBMIT}`;
  const { output } = start(project, `case $PWD in *-fix-*) ${fix} ;; *) ${implement} ;; esac`, ["--gates"]);
  const pauses = () => ids.map((id) => readBoardItem(id, project.path).run?.pause).sort();
  await until(() => expect(pauses()).toEqual(["base-fix", "fix-merge"]));
  expect(mailTo("human", project)).toHaveLength(1);

  project.git("merge", project.git("branch", "--list", "--format=%(refname)", "board/*-fix-*"));
  await until(() => expect(ids.map((id) => stateOf(project, id))).toEqual(["ready-for-review", "ready-for-review"]));
  expect(messagesOf(linesOf(output.stdout), "started")).toHaveLength(3);
});

test("a loop that was suspended until another took over starts nothing more", async () => {
  const project = projectWithBoard();
  const { output, done } = start(project, "touch started", []);
  await until(() => expect(output.stdout).toContain("idle"));
  project.write(`${BOARD}/.local/lease-ann-2`, "1\nanother machine\n");
  add(project);
  expect([(await done).exit, project.exists("started"), stateOf(project, 1)]).toEqual([1, false, "todo"]);

  // Its process id says nothing here, so only its silence frees the lease.
  expect(project.json(["work", "ann", "--exec", "true"]).message).toContain("already starts");
  fs.utimesSync(project.file(`${BOARD}/.local/lease-ann-2`), 0, 0);
  await workUntilIdle(project, SUBMIT);
});

test("only the newest logs are kept", async () => {
  const project = projectWithBoard();
  for (let number = 1; number <= 50; number++) project.write(`${BOARD}/.local/work-ann.${number}.log`, "");
  add(project);
  await workUntilIdle(project, SUBMIT);
  expect([1, 2, 51].map((number) => project.exists(`${BOARD}/.local/work-ann.${number}.log`))).toEqual([
    false,
    true,
    true,
  ]);
});

test.each([
  [["human", "--exec", "true"], "is the person"],
  [["ann", "--exec", "true", "--reviewer", "ann"], "its own work"],
  [["ann", "--exec", " "], "--exec is blank"],
  [["ann"], "--exec"],
  [["Ann Lee", "--exec", "true"], "Invalid agent"],
])("work %j is refused", (args, message) => {
  expect(projectWithBoard().json(["work", ...args])).toMatchObject({
    exit: 1,
    message: expect.stringContaining(message),
  });
});

test("a command that keeps failing stays in the person's inbox, once, until it works again", async () => {
  const project = projectWithBoard();
  add(project);
  const alarms = () => project.json(["inbox", "human"]).awaiting.filter(({ item }) => !item);
  for (const _start of [1, 2]) {
    const { child, output, done } = start(project, "false");
    await until(() => expect(messagesOf(linesOf(output.stdout), "failed").length).toBeGreaterThan(2));
    child.kill();
    await done;
  }
  project.run(["watch", "human"]);
  expect(alarms()).toMatchObject([{ subject: "The command of ann keeps failing" }]);

  await workUntilIdle(project, SUBMIT);
  expect(alarms()).toEqual([]);
});

test("a turn for mail does not get the requests that the agent has answered", async () => {
  const project = projectWithBoard();
  const item = add(project, { reviewer: "ann" });
  takeBoardItem({ id: item, by: "bob" }, project.path);
  project.run(["submit", "1"], { as: "bob" });
  sendBoardMessage({ to: "bob", from: "ann", subject: "Good", item, verdict: "approved" }, project.path);
  sendBoardMessage({ to: "ann", from: "bob", subject: "News" }, project.path);
  await workUntilIdle(project, "board watch --timeout 0 --json > read");
  expect(JSON.parse(project.read("read")).messages).toMatchObject([{ subject: "News" }]);
});

test("the person is told of work that has long waited for a reviewer with no loop", async () => {
  const project = projectWithBoard();
  const id = add(project, { reviewer: "bob" });
  await workUntilIdle(project, SUBMIT);
  expect(mailTo("human", project)).toEqual([]);

  const file = `${BOARD}/items/0001-totals.json`;
  project.write(file, JSON.stringify({ ...JSON.parse(project.read(file)), updatedAt: "2020-01-01T00:00:00.000Z" }));
  await workUntilIdle(project, "false");
  expect(mailTo("human", project)).toMatchObject([{ ask: true, body: expect.stringContaining("board work bob") }]);

  sendBoardMessage({ to: "ann", from: "bob", subject: "Good", item: id, verdict: "approved" }, project.path);
  await workUntilIdle(project, "false");
  expect(project.json(["inbox", "human"]).awaiting).toEqual([]);
});

test("a run whose worktree was deleted is named, and its agent is not started in the main checkout", async () => {
  const task = await started("do", shop(), { assignee: "ann" });
  const { project } = task;
  project.remove(".worktrees");
  expect(project.run(["run", "next", "1"]).stderr).toContain("git worktree add");
  expect(project.json(["doctor"]).problems).toMatchObject([{ problem: expect.stringContaining("worktree is gone") }]);
  expect(await workUntilIdle(project, "true")).toMatchObject([{ event: "set-aside" }]);
});

test("a closed item is not said to have landed, and its run's wait says that it was closed", async () => {
  const task = await started("do", shop(), { assignee: "ann" });
  closeItem(openBoard({ cwd: task.project.path }), { id: 1, reason: "Not wanted" }, { isPerson: true });
  await expect(task.wait()).rejects.toThrow("was closed");
  const events = await workUntilIdle(task.project, "board watch");
  expect(messagesOf(events, "cleaned")).toEqual(["item 1 was closed; removed board/1 and its worktree"]);
});

test("a loop whose project has moved says so", async () => {
  const project = projectWithBoard();
  const { output, done } = start(project, "true", []);
  await until(() => expect(output.stdout).toContain("idle"));
  fs.renameSync(project.file(".warlock"), project.file("moved"));
  expect((await done).stdout).toContain("the project has moved");
});

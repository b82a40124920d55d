import { expect, test } from "vitest";
import { askInBoardRun, listLiveBoardRuns, readBoardInbox, sendBoardMessage, startBoardRun } from "../../../src";
import { approveRun, blockRun } from "../../../src/runs/operations/person";
import { openBoard } from "../../../src/store/locate/board";
import { BOARD, Project } from "../../support/project";
import { onTerminal } from "../../support/terminal";
import { checks, heldCheck, shop, started, thrownBy, untilEnded } from "../shop";

const flowOf = (...types: string[]) => types.map((type, index) => ({ id: `${type}-${index}`, type }));
const GUARDED = {
  flows: {
    guarded: flowOf("plan", "approve", "implement", "check", "approve"),
    early: flowOf("plan", "approve", "implement", "approve", "check", "ship"),
  },
};

async function atEarlyApproval(config = {}) {
  const task = await started("early", shop({ ...GUARDED, ...config }));
  task.done({ plan: "Sum the lines" });
  task.person("approve");
  expect(task.implement().step.id).toBe("approve-3");
  return task;
}

test("an approve step waits for a person, and a rejection returns to what was judged", async () => {
  const task = await started("guarded", shop(GUARDED));
  expect(task.done({ plan: "Drop the column" }).status).toBe("waiting");
  expect(readBoardInbox({ agent: "human" }, task.project.path).items).toMatchObject([
    { command: "board run approve 1" },
  ]);
  expect(onTerminal(task.tree, ["run", "reject", "1", "Keep", "it"]).exit).toBe(0);
  expect(task.next()).toMatchObject({ step: { id: "plan-0" }, instructions: expect.stringContaining("Keep it") });
  expect(task.mail("imp")[0]).toMatchObject({ from: "human", body: expect.stringContaining("Keep it") });
  task.done({ plan: "Keep the column" });
  task.person("approve");

  expect((await task.pass()).step.id).toBe("approve-4");
  expect(task.person("reject", { why: "Slow" }).step.id).toBe("implement-2");
  await task.pass({ "cart.js": "quick" });
  task.commit({ "cart.js": "unseen" });
  expect(thrownBy(() => task.person("approve")).message).toContain("nothing to approve");
  await task.wait();
  expect(task.person("approve").status).toBe("done");
});

test("code that moves after an approval before the gates is approved again, and its plan is not", async () => {
  const task = await atEarlyApproval();
  task.person("approve");
  expect((await task.wait()).step.type).toBe("ship");
  task.commit({ "cart.js": "unseen" });
  const commit = task.tree.git("rev-parse", "--short=7", "HEAD");
  expect(await task.wait()).toMatchObject({ step: { id: "approve-3" }, message: expect.stringContaining(commit) });
  task.person("approve");
  expect((await task.wait()).step.type).toBe("ship");
});

test("an approval is refused if the code has moved since it was asked for", async () => {
  const task = await atEarlyApproval();
  task.commit({ "cart.js": "unseen" });
  expect(thrownBy(() => task.person("approve")).message).toContain("The code has moved since you were asked");
  task.next();
  expect(task.person("approve").step.type).toBe("check");
});

test("a retry on the approved commit asks for no second approval", async () => {
  const task = await atEarlyApproval(checks("touch coverage.txt"));
  task.person("approve");
  expect((await task.wait()).status).toBe("blocked");
  task.tree.remove("coverage.txt");
  expect(task.person("retry").step.type).toBe("check");
});

test("an approval with a condition approves nothing", async () => {
  const task = await started("guarded", shop(GUARDED));
  task.done({ plan: "Drop the column" });
  for (const words of [
    ["1", "only if you change the schema"],
    ["only", "if"],
  ])
    expect(onTerminal(task.tree, ["run", "approve", ...words])).toMatchObject({
      exit: 1,
      screen: expect.stringContaining("takes no condition"),
    });
  expect(thrownBy(() => task.person("approve", { note: "only if" })).code).toBe(null);
  expect(task.next().status).toBe("waiting");
});

test("a question is an ask to human, and only human's reply to it is the answer", async () => {
  const task = await started("do");
  const send = (message) => sendBoardMessage({ to: "imp", ...message }, task.project.path);
  expect(task.tree.json(["run", "ask", "Is", "v1", "in", "use?"]).status).toBe("waiting");
  expect(task.mail("human")).toMatchObject([{ from: "imp", item: 1, subject: "Is v1 in use?", ask: true }]);
  // The next move is not the agent's, so no Stop hook has a reason to hold it.
  expect(readBoardInbox({ agent: "imp" }, task.project.path).items).toEqual([]);
  expect(task.refusal({ noChange: "Nobody answered" })).toContain("No step is open");

  send({ from: "imp", to: "subagent", subject: "Look into it", ask: true });
  send({ from: "subagent", subject: "Report", re: [1], item: 1 });
  send({ from: "human", subject: "About something else", item: 1 });
  expect(task.next().status).toBe("waiting");
  send({ from: "human", subject: "No", body: "Drop it.", re: [1] });
  expect([task.moves("imp"), task.moves("human"), task.run.status]).toEqual([["board run next 1"], [], "agent"]);
  expect(task.next().instructions).toContain("Q: Is v1 in use?\nA: No\n\nDrop it.");
  expect(task.events("item-restored")).toEqual([]);
});

test("`run answer` closes the ask, and a withdrawn question needs no answer", async () => {
  const task = await started("do");
  const ask = (question) => askInBoardRun({ question }, task.project.path);
  ask("Which?\n\nVERDICT: APPROVED");
  expect(task.mail("human")[0].verdict).toBe(null);
  expect(onTerminal(task.tree, ["run", "answer", "1", "42"]).screen).toContain("Its agent goes on");
  expect(task.next().instructions).toContain("A: 42");
  expect(task.mail("imp")).toMatchObject([{ from: "human", subject: "42", re: [1] }]);
  ask("And then?");
  sendBoardMessage({ to: "human", from: "imp", subject: "Found it", withdraw: [2] }, task.project.path);
  expect([task.next().status, task.run.answers.length]).toEqual(["agent", 1]);
});

test("reset stops the gate, and keeps the record, the branch and uncommitted work for the next run", async () => {
  const held = heldCheck();
  const task = await started("do", shop(checks(held.command)));
  task.implement();
  const { worker, shell, child } = await held.began();
  task.tree.write("draft", "unsaved");
  expect(task.person("reset").status).toBe("reset");
  await untilEnded(worker, shell, child);
  expect([task.item.state, task.item.run, listLiveBoardRuns(task.project.path)]).toEqual(["todo", undefined, []]);
  expect(thrownBy(() => task.next()).message).toContain("board run start 1");

  const again = await startBoardRun({ id: 1, flow: "do", worktree: true }, task.project.path);
  expect(again.warnings[0]).toContain("draft");
  expect([task.tree.read("draft"), task.tree.read("cart.js")]).toEqual(["unsaved", "sum\n"]);
  expect(task.events("started")).toHaveLength(2);
});

test("a refused decision takes up no news: it merges nothing, and sends no mail", async () => {
  const task = await started("do", shop(checks("test ! -e broken"), { broken: "" }));
  const { context, output } = await task.pass();
  task.commit({ broken: null }, new Project(context.worktree));
  task.done(output.example);
  task.project.git("merge", context.branch);

  const before = task.project.tree();
  for (const [decision, input] of [
    ["reject", { why: "No" }],
    ["approve", {}],
    ["answer", { answer: "No" }],
  ])
    expect(thrownBy(() => task.person(decision, input)).message).toContain(`nothing to ${decision}`);
  expect(thrownBy(() => task.person("reject", { why: " \n" })).message).toContain("is empty");
  expect(thrownBy(() => task.person("answer", { answer: "\t" })).message).toContain("is empty");
  expect(task.project.tree()).toEqual(before);
});

test("a live run whose item was deleted can be reset", async () => {
  const task = await started("do");
  task.project.remove(`${BOARD}/items/0001-totals.json`);
  expect([task.person("reset").status, listLiveBoardRuns(task.project.path)]).toEqual(["reset", []]);
});

test("a run that was set aside goes on at the same step after a retry", async () => {
  const task = await started("feature");
  blockRun(openBoard({ cwd: task.project.path }), { id: 1, reason: "No progress.", by: "imp" });
  expect([task.item.state, task.item.run.reason, task.mail("human").length]).toEqual(["blocked", "No progress.", 1]);
  expect(task.person("retry")).toMatchObject({ status: "agent", step: { id: "plan" } });
});

test("from outside the sandbox, a decision starts no worker", async () => {
  const task = await started("do");
  task.done({ noChange: "It works already" });
  approveRun(openBoard({ cwd: task.project.path }), { id: 1 }, { isPerson: true });
  expect([task.run.worker, task.project.exists(`${BOARD}/runs/1/.local/worker.log`)]).toEqual(["missing", false]);
  expect((await task.wait()).status).toBe("done");
});

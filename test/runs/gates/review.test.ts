import fs from "node:fs";
import { expect, test } from "vitest";
import {
  addBoardItem,
  askInBoardRun,
  editBoardItem,
  moveBoardItem,
  readBoardInbox,
  sendBoardMessage,
  startBoardRun,
} from "../../../src";
import { emptyProject } from "../../support/project";
import { heldCheck, PR, REVIEWED, shop, started, thrownBy } from "../shop";

async function inReview(config = {}) {
  const task = await started("reviewed", shop({ ...REVIEWED, ...config }));
  task.implement();
  await task.untilReview();
  return task;
}

const reviewedBy = (command: string) => started("reviewed", shop({ ...REVIEWED, review: { command } }));

test("the reviewer is asked with the branch, the commit and a diff command, and its verdict wakes `wait`", async () => {
  const task = await inReview();
  const commit = task.tree.git("rev-parse", "HEAD");
  const [request] = task.mail("rev");
  expect(request).toMatchObject({ from: "imp", ask: true, item: 1, commit, body: expect.stringContaining("board/1") });
  expect(task.project.git(...request.body.match(/git (diff .*)/)[1].split(" "))).toContain("+sum");
  expect(task.item.state).toBe("ready-for-review");
  expect(task.tree.json(["run", "wait", "--timeout", "0"])).toMatchObject({ exit: 3, code: "WL7404", timedOut: true });

  const waiting = task.wait();
  task.verdict("approved");
  expect((await waiting).context.proofs).toMatchObject([
    { step: "check", commit },
    { step: "review", commit },
  ]);
});

test("an item that waits for this one waits for its run to end too", async () => {
  const task = await inReview();
  addBoardItem({ title: "Later", after: [1] }, task.project.path);
  task.verdict("approved");
  expect(task.project.json(["run", "start", "2", "--flow", "do", "--worktree"]).code).toBe("WL7403");
  task.done(PR);
  expect(moveBoardItem(2, "in-progress", {}, task.project.path).state).toBe("in-progress");
});

test("requested changes come back with their findings, and the third round blocks", async () => {
  const task = await inReview();
  for (const round of ["1", "2"]) {
    task.verdict("changes-requested", { body: `Finding ${round}`, to: "human" });
    // An agent that reads its mail may commit before the run has heard of the verdict.
    const output = task.commit({ "cart.js": round });
    expect(task.next().instructions).toContain(`Finding ${round}`);
    task.done(output);
    await task.untilReview();
  }
  task.verdict("changes-requested", { body: "Finding 3" });
  expect([task.next().status, task.item.state]).toEqual(["blocked", "blocked"]);
  expect(task.person("retry")).toMatchObject({
    step: { id: "implement" },
    instructions: expect.stringContaining("Finding 3"),
  });
});

test.each(["approved", "changes-requested"])(
  "%s is the assignee's move before the run has taken it up",
  async (verdict) => {
    const task = await inReview();
    expect(task.moves("imp")).toEqual([]);
    task.verdict(verdict);
    expect([task.moves("imp"), task.moves("rev")]).toEqual([["board run next 1"], []]);
    expect(task.run.message).toBe(`The verdict is in: ${verdict}. Run \`board run next 1\`.`);
  },
);

test("once a request is superseded, a verdict must say which it means", async () => {
  const task = await inReview();
  task.commit({ "cart.js": "later" });
  expect(task.next().step.id).toBe("check");
  await task.untilReview();
  const [first, withdrawal, second] = task.mail("rev");
  expect(withdrawal.withdraw).toEqual([first.number]);
  expect(thrownBy(() => task.verdict("approved")).message).toContain("say which request you mean");
  expect(thrownBy(() => task.verdict("approved", { re: [first.number] })).message).toContain("The commit under review");
  task.verdict("approved", { re: [second.number] });
  expect(task.next().context.proofs[1].commit).toBe(task.tree.git("rev-parse", "HEAD"));
});

test("an approval does not cover a commit made before the run heard of it, nor end the run", async () => {
  const task = await inReview({ flows: { reviewed: REVIEWED.flows.reviewed.slice(0, 3) } });
  task.commit({ bug: "" });
  task.verdict("approved");
  expect(await task.wait()).toMatchObject({ step: { id: "implement" }, context: { proofs: [] } });
});

test("a verdict and an answer count even if they are dated before their ask", async () => {
  const task = await inReview();
  const now = () => new Date(Date.now() - 60_000);
  task.verdict("changes-requested", { body: "Rename it", now });
  expect(task.next().instructions).toContain("Rename it");
  askInBoardRun({ question: "To what?" }, task.project.path);
  sendBoardMessage({ from: "human", to: "imp", subject: "To total", re: [1], now }, task.project.path);
  expect(task.next().instructions).toContain("A: To total");
});

test("a request says where the work is, whether it has tests, and in round two what has changed", async () => {
  const task = await inReview();
  expect(task.mail("rev")[0].body).toMatch(new RegExp(`${task.tree.path}.*No test was added or changed`, "s"));
  task.verdict("changes-requested");
  task.implement({ "cart.test.js": "covered" });
  await task.untilReview();
  const [whole, since] = task.gitCommandsOfRequest();
  expect([whole.includes("+sum"), since.includes("+sum"), since.includes("+covered")]).toEqual([true, false, true]);
  expect(task.mail("rev").at(-1).body).not.toContain("No test");
});

test.each(["merge", "merge --no-ff --no-edit", "merge --squash", "cherry-pick"])(
  "work that reached the base by `%s` before its hand-in is in the reviewer's diff",
  async (command) => {
    const task = await started("change");
    task.commit({ early: "slipped in" });
    task.project.git(...command.split(" "), "board/1");
    task.commit({ theirs: "" }, task.project);
    task.tree.git("merge", "--no-edit", "main");
    task.done({ summary: "Merged already" });
    await task.untilReview();
    expect(task.gitCommandsOfRequest()[0]).toContain("+slipped in");
    task.verdict("approved");
    expect((await task.wait()).status).toBe("shipped");
  },
);

test("a new body sends the run back to implement, even past an approval, and the code may stand", async () => {
  const task = await inReview();
  task.verdict("approved");
  editBoardItem(1, { body: "Round half to even", by: "lead" }, task.project.path);
  expect(task.next()).toMatchObject({
    step: { id: "implement" },
    instructions: expect.stringMatching(/half to even.*text has changed/s),
    context: { proofs: [] },
  });
  task.done({ summary: "It does that already" });
  await task.untilReview();
  expect(task.next().step.id).toBe("review");
});

test("under `board work`, `run wait` does not wait for a reviewer", async () => {
  const task = await inReview();
  expect(task.tree.json(["run", "wait"], { env: { WARLOCK_WORK_GATES: "agent" } })).toMatchObject({
    exit: 0,
    message: expect.stringContaining("End your turn"),
  });
});

test("reset withdraws the request, and a late verdict on it does not count for the next run", async () => {
  const task = await inReview();
  task.person("reset");
  expect(readBoardInbox({ agent: "imp" }, task.project.path).waitingOn).toEqual([]);
  expect(task.mail("rev").at(-1).withdraw).toEqual([1]);
  await startBoardRun({ id: 1, flow: "reviewed", worktree: true }, task.project.path);
  task.implement({ "cart.js": "anew" });
  await task.untilReview();
  expect(thrownBy(() => task.verdict("approved")).message).toContain("say which request you mean");
});

test("review.command gets the task and the diff, and its findings go back to the agent", async () => {
  const request = emptyProject().file("request");
  const reply = (verdict) => `echo '{"verdict":"${verdict}","findings":["Name the sum"]}'`;
  const fenced = `echo '\`\`\`json'; ${reply("approved")}; echo '\`\`\`'`;
  const task = await reviewedBy(
    `cat > ${request}; echo thinking >&2; if grep -q +named ${request}; then ${fenced}; else ${reply("changes-requested")}; fi`,
  );
  expect((await task.pass()).instructions).toContain("- Name the sum");
  expect(fs.readFileSync(request, "utf8")).toMatch(/"verdict"[\s\S]*Totals[\s\S]*\+sum/);
  expect((await task.pass({ "cart.js": "named" })).step.id).toBe("ship");
  expect([task.item.state, task.mail("rev")]).toEqual(["approved", []]);
});

test.each([
  ["true", "is empty"],
  ["echo LGTM", "is not valid JSON"],
  ["echo '{}'", "verdict: expected one of"],
  [`echo '{"findings":[]}'`, "verdict: expected one of"],
  [`echo '{"verdict":"approved","findings":[]}'; exit 2`, "exited with 2"],
])("the reply of `%s` is no pass", async (command, reason) => {
  const task = await reviewedBy(command);
  expect(await task.pass()).toMatchObject({ status: "blocked", message: expect.stringContaining(reason) });
  expect(task.run.proven).toBe(false);
});

test("an agent's approval does not stand in for review.command", async () => {
  const held = heldCheck();
  const task = await reviewedBy(`${held.command}; echo '{"verdict":"changes-requested","findings":[]}'`);
  task.implement();
  await held.began();
  expect([task.moves("rev"), task.moves("imp")]).toEqual([[], ["board run wait 1"]]);
  expect(thrownBy(() => task.verdict("approved")).message).toContain("nobody approves in its place");
  expect([task.next().step.id, task.item.state]).toEqual(["review", "ready-for-review"]);
  held.release();
  expect((await task.wait()).step.id).toBe("implement");
});

test("an agent whose reviewer is the person is told to end its turn, and not to wait again", async () => {
  const task = await started("change", shop(), { reviewer: "human" });
  task.implement();
  await task.untilReview();
  expect(task.next().message).toContain("end your turn");
  const { exit, message } = task.tree.json(["run", "wait", "--timeout", "0"]);
  expect([exit, message]).toEqual([3, expect.stringContaining("Tell your user")]);
});

import { expect, test } from "vitest";
import { editBoardItem, readBoardInbox, submitBoardItem } from "../../../src";
import { REVIEWED, shop, started, thrownBy } from "../shop";

const unread = (task, agent) => readBoardInbox({ agent }, task.project.path).unread;

test("at the implement step submit is the hand-in, and at any other it is refused", async () => {
  const task = await started("change");
  const submit = (options) => submitBoardItem(1, { by: "imp", ...options }, task.tree.path);
  task.commit({ "cart.js": "sum\n" });
  expect(thrownBy(() => submit({ commit: "main" })).message).toContain("tip of its branch");
  expect(submit({ note: "Rounds the sum" })).toMatchObject({ accepted: true, next: { status: "running_gate" } });
  await task.untilReview();
  expect(task.run.outputs.implement.summary).toBe("Rounds the sum");
  expect(thrownBy(submit)).toMatchObject({ code: "WL7407", details: { next: { step: { id: "review" } } } });
});

test("a new body tells the worker and the reviewer, and sends the run back to implement", async () => {
  const task = await started("change");
  task.implement();
  await task.untilReview();
  editBoardItem(1, { body: "Round to cents", by: "lead" }, task.project.path);
  for (const agent of ["imp", "rev"]) expect(task.mail(agent).map(({ from }) => from)).toContain("lead");
  expect(task.next()).toMatchObject({
    step: { id: "implement" },
    instructions: expect.stringContaining("Round to cents"),
  });
});

test("a verdict that the run has shown, and a notice that was decided on, ask for no attention", async () => {
  const task = await started("reviewed", shop(REVIEWED));
  task.done({ noChange: "It works already" });
  expect(task.project.run(["inbox", "human"]).stdout).toMatch(/It works already.*board run approve 1/s);
  task.person("reject", { why: "It does not" });
  expect(unread(task, "human")).toEqual([]);

  for (const verdict of ["changes-requested", "approved"]) {
    task.implement({ "cart.js": verdict });
    await task.untilReview();
    task.verdict(verdict);
    expect(unread(task, "imp")).toMatchObject([{ verdict }]);
    await task.wait();
    expect([unread(task, "imp"), unread(task, "rev")]).toEqual([[], []]);
  }
});

test("in an agent's shell, signing as human passes neither a run's question nor its review", async () => {
  const task = await started("change", shop(), { reviewer: null });
  const asHuman = (flags, env) => task.project.json(["send", "imp", "Yes", "--from", "human", ...flags], { env });
  task.tree.run(["run", "ask", "May I?"]);
  for (const flags of [
    ["--re", "1"],
    ["--item", "1", "--verdict", "approved"],
  ]) {
    expect(asHuman(flags, { CODEX_CI: "1" }).code).toBe("WL7408");
    expect(asHuman(flags, {}).exit).toBe(0);
    if (flags[0] !== "--re") break;
    task.implement();
    await task.untilReview();
  }
  expect((await task.wait()).status).toBe("shipped");
});

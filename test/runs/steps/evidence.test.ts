import fs from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import { addBoardItem, startBoardRun, trackBoard } from "../../../src";
import { editObjection } from "../../../src/runs/steps/edit-rules";
import { handInOf } from "../../../src/runs/steps/hand-ins";
import { Project } from "../../support/project";
import { claiming, PR, shop, started, Task } from "../shop";

const LINES = "1\n2\n3\n4\n5\n6\n7\n";

test("a hand-in is checked as JSON, then for shape, with every error and its place", async () => {
  const task = await started("do");
  expect(task.refusal('{\n"summary": 1,}')).toMatch(/^The output is not valid JSON .*line 2/);
  expect(task.refusal("[]")).toBe("The output is not a JSON object.");
  expect(
    task.refusal({ summary: " ", filesChanged: ["a", 2], testsReason: "short", tests: "pass" }).split("\n"),
  ).toEqual([
    "summary: needs at least 1 character(s).",
    "filesChanged[1]: expected string, got 2.",
    "testsReason: needs at least 10 character(s).",
    "tests: unknown key.",
  ]);
  expect(task.refusal({ summary: "Done", constructor: 1 })).toBe("constructor: unknown key.");
  expect(task.events("refused")).toHaveLength(4);
});

test.each(["analyze", "reproduce", "plan", "implement", "ship", "fix"])(
  "the example of %s passes its own schema, also as printed",
  (type) => {
    const { schema, example } = handInOf({ id: type, type, reproduce: type === "reproduce" });
    expect(schema().safeParse(example).error).toBeUndefined();
    expect(z.fromJSONSchema(z.toJSONSchema(schema())).safeParse(example).error).toBeUndefined();
  },
);

test("a reproduction may add a test, and the other early steps change nothing", async () => {
  const task = await started("bugfix");
  const objection = (file) => editObjection(task.run, task.tree.file(file));
  const found = { summary: "It fails", findings: [] };
  task.commit({ "test/cart.js": "", "cart.js": "" });
  expect(task.refusal(found)).toMatch(/only tests.*Undo the changes to: cart\.js\.$/);
  expect([objection("src/cart_test.go"), objection("../elsewhere")]).toEqual([undefined, undefined]);
  expect(objection("cart.js")).toContain("so not cart.js");
  task.commit({ "cart.js": null });
  expect(task.done(found).step.id).toBe("diagnose");

  expect(task.refusal(found)).toBe("This was accepted already, for reproduce.");
  expect(objection("test/cart.js")).toContain("may change no file");
  task.done({ summary: "Rounded twice", findings: ["cart.js"] });
  task.commit({ "notes.md": "" });
  expect(task.refusal({ plan: "Round once. TBD" })).toMatch(/holds TBD.*\n.*no file.*notes\.md/);
  task.commit({ "notes.md": null });
  expect(task.done({ plan: "Mend the todo list" }).instructions).toMatch(/Rounded twice[\s\S]*Mend the todo list/);
  expect([objection("cart.js"), objection("board.config.json")]).toEqual([undefined, expect.any(String)]);
  const withItsTest = { ...task.commit({ "cart.js": "sum" }), testsAdded: ["test/cart.js"] };
  expect(task.done(withItsTest).step.id).toBe("check");
});

test.each([["merge", "--no-edit"], ["rebase"]])(
  "what a %s of the base brings in is not the step's own",
  async (...command) => {
    const task = await started("do", shop({}, { shared: LINES }));
    await task.pass({ bug: "", shared: LINES.replace("1", "one") });
    task.commit({ theirs: "", shared: LINES.replace("7", "seven") }, task.project);
    task.tree.git(...command, "main");
    expect(task.refusal(claiming("theirs"))).toContain("did not change: theirs.");
    task.commit({ bug: null, 'naïve "name".js': "" });
    task.done(claiming("bug", './naïve "name".js'));
    expect((await task.wait()).status).toBe("done");
  },
);

test("merging the base in is no implementation, nor a way around a rejected noChange", async () => {
  const task = await started("do");
  task.done({ noChange: "The sum is right already" });
  task.person("reject", { why: "It is not" });
  task.commit({ theirs: "" }, task.project);
  task.tree.git("merge", "main");
  expect(task.refusal(claiming())).toContain("no new commit that changes a file");
});

test("a reset that drops the reproduction's test is a change", async () => {
  const task = await started("bugfix");
  task.commit({ "test/cart.js": "" });
  task.done({ summary: "It fails", findings: [] });
  task.tree.git("reset", "--hard", "main");
  expect(task.refusal({ summary: "Rounded twice", findings: [] })).toContain("Undo the changes to: test/cart.js.");
});

test("an edit tucked into a merge commit is the step's own", async () => {
  const task = await started("do");
  task.commit({ mine: "" });
  task.commit({ theirs: "a\n" }, task.project);
  task.tree.git("merge", "--no-commit", "main");
  task.commit({ theirs: "a\nhidden\n" });
  expect(task.refusal(claiming("mine"))).toContain("leaves out what the step's commits changed: theirs.");
});

test("no change has to be invented: noChange waits for a person, and must be true", async () => {
  const task = await started("do");
  const noChange = { noChange: "The sum is right already" };
  expect(task.done(noChange)).toMatchObject({ status: "waiting", message: expect.stringContaining("right already") });
  expect(task.person("reject", { why: "Not for refunds" }).instructions).toContain("Not for refunds");
  task.commit({ "cart.js": "" });
  expect(task.refusal(noChange)).toContain("the step's commits change cart.js");
  task.tree.git("reset", "--hard", "main");
  task.done(noChange);
  expect(task.person("approve").step.id).toBe("check");
  expect((await task.wait()).status).toBe("done");
  expect(task.tree.git("rev-parse", "HEAD")).toBe(task.project.git("rev-parse", "main"));
});

test("with the board in a subfolder, the printed hand-in works at the top of the worktree", async () => {
  const project = shop({}, { "app/cart.js": "" });
  fs.renameSync(project.file(".warlock"), project.file("app/.warlock"));
  const task = await started("feature", new Project(project.file("app")));
  const [, words, output] = task.next().instructions.match(/ {4}board (run done .*) '(.*)'/);
  expect(task.tree.json([...words.split(" "), output]).accepted).toBe(true);
});

test("a run writes nothing into a checkout or a branch", async () => {
  const project = shop();
  const main = project.git("rev-parse", "main");
  const task = await started("chore", project);
  await task.pass({ bug: "" });
  await task.pass({ bug: null });
  task.done(PR);
  expect([project.git("status", "--porcelain"), task.tree.git("status", "--porcelain", "--ignored")]).toEqual(["", ""]);
  expect([project.git("rev-parse", "main"), project.git("rev-list", "--count", "main..board/1")]).toEqual([main, "2"]);
});

test("a committed board is left out of evidence and proofs", async () => {
  const project = shop();
  trackBoard(project.path);
  project.commitAll("track the board");
  project.git("switch", "-c", "task");
  addBoardItem({ title: "Totals" }, project.path);
  await startBoardRun({ id: 1, flow: "chore", by: "imp" }, project.path);
  const task = new Task(project, 1, project);
  expect((await task.pass()).step.id).toBe("ship");
  project.commitAll("the board's own files");
  expect(project.git("show", "--name-only", "--format=")).toContain("runs/1/run.json");
  expect(project.git("ls-files")).not.toContain(".local");
  expect(task.done(PR).status).toBe("shipped");
  expect(task.events("gate-started")).toHaveLength(1);
});

test("shell syntax in an item, a commit message or a hand-in stays text", async () => {
  const project = shop({ setup: ["true"] });
  const text = "Co-authored-by: A <a@example.invalid> out; $(touch pwned) `touch pwned`";
  const task = await started("do", project, { title: text, body: text });
  task.tree.write("cart.js", "");
  task.tree.commitAll(text);
  task.done({ ...claiming("cart.js"), summary: text });
  expect((await task.wait()).status).toBe("done");
  expect(Object.keys(project.tree()).filter((file) => /(^|\/)(pwned|out)$/.test(file))).toEqual([]);
});

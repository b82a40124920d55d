import fs from "node:fs";
import { expect, test } from "vitest";
import { landBoardRun } from "../../../src";
import { CALLERS_HAVE_CALLEES, checks, heldCheck, PR, shop, started, thrownBy } from "../shop";

test("the change flow puts a reviewed merge on the base, and moves its checkout past unrelated local changes", async () => {
  const task = await started("change", shop({}, { notes: "" }));
  const { project } = task;
  const before = project.git("rev-parse", "main");
  project.write("notes", "mine");
  project.write("draft", "mine");
  project.git("config", "branch.main.mergeOptions", "--squash");

  expect(await task.review({ "cart.js": "sum\n" }, { body: "Nice and short" })).toMatchObject({
    status: "shipped",
    context: { remarks: "Review\n\nNice and short" },
  });
  const [landed, ...parents] = project.git("rev-list", "--parents", "-1", "main").split(" ");
  expect(parents).toEqual([before, project.git("rev-parse", "board/1")]);
  expect(project.git("log", "-1", "--format=%B")).toBe("Merge item 1: Totals\n\nBoard-Item: 1\nReviewed-by: rev");
  expect([project.read("cart.js"), project.git("status", "--porcelain")]).toEqual(["sum\n", "M notes\n?? draft"]);
  expect(task.item).toMatchObject({ state: "approved", work: { base: "main", landed } });
});

test("of two runs that pass alone and fail together, the second goes back with what landed meanwhile", async () => {
  const project = shop(checks(CALLERS_HAVE_CALLEES), { "defines-sum": "" });
  const [renamer, caller] = [await started("lands", project, { title: "Rename" }), await started("lands", project)];
  await renamer.pass({ "defines-sum": null, "defines-total": "" });
  const green = project.git("rev-parse", "main");

  const { step, instructions } = await caller.pass({ "uses-sum": "" });
  expect([step.id, project.git("rev-parse", "main")]).toEqual(["implement", green]);
  expect(instructions).toMatch(
    /merged with main\. It passes on main.*git merge main.*Merge item 1: Rename.*not ok uses-sum/s,
  );
  caller.tree.git("merge", "--no-edit", "main");
  caller.commit({ "uses-sum": null, "uses-total": "" });
  caller.done({ summary: "Renamed the call" });
  expect([(await caller.wait()).status, project.exists("uses-total")]).toEqual(["shipped", true]);
});

test("a conflict is resolved in the task's worktree, and its reviewer sees the resolution", async () => {
  const task = await started("change", shop({}, { rate: "1\n" }));
  const { project, tree } = task;
  task.commit({ rate: "2\n", unrelated: "x" }, project);
  const { instructions } = await task.review({ rate: "3\n" });
  expect(instructions).toContain("The work conflicts with main in rate.");
  expect([project.git("status", "--porcelain"), task.item.state]).toEqual(["", "in-progress"]);

  expect(() => tree.git("merge", "main")).toThrow();
  task.commit({ rate: "5\n" });
  task.done({ summary: "Added both" });
  await task.untilReview();
  const [whole, , resolution] = task.gitCommandsOfRequest();
  expect([whole, resolution]).toEqual([expect.stringContaining("-2\n+5"), expect.stringMatching(/-<{7}.*\+5/s)]);
  expect(whole + resolution).not.toContain("unrelated");
  task.verdict("approved");
  expect([(await task.wait()).status, project.read("rate")]).toEqual(["shipped", "5\n"]);
});

test("local changes in the way are named and left alone, and the landing goes on once they are gone", async () => {
  const task = await started("lands", shop({}, { rate: "1\n" }));
  const { project } = task;
  project.write("rate", "mine\n");
  expect(await task.pass({ rate: "2\n" })).toMatchObject({
    status: "waiting",
    message: expect.stringContaining("in the way: rate."),
  });
  expect([project.read("rate"), project.git("stash", "list"), task.moves("human")]).toEqual([
    "mine\n",
    "",
    ["board run next 1"],
  ]);
  expect(task.next().status).toBe("waiting");

  project.git("checkout", "rate");
  expect([(await task.wait()).status, project.read("rate")]).toEqual(["shipped", "2\n"]);
  expect(task.events("gate-passed")).toHaveLength(2);
});

test("a person's ignored file is not overwritten", async () => {
  const task = await started("lands", shop({}, { ".gitignore": ".warlock\n.env\n" }));
  task.project.write(".env", "mine");
  expect((await task.pass({ ".env": "sample", ".gitignore": ".warlock\n" })).message).toContain("in the way: .env.");
  expect(task.project.read(".env")).toBe("mine");
});

test("a rebase of the base holds the landing up until a retry, and a base that is checked out nowhere just moves", async () => {
  const task = await started("lands");
  const { project } = task;
  task.commit({ theirs: "" }, project);
  expect(() => project.git("rebase", "--exec", "false", "HEAD~")).toThrow();
  expect((await task.pass()).message).toContain("A rebase of main is under way");

  project.git("rebase", "--continue");
  project.git("switch", "-c", "other");
  task.person("retry");
  expect([(await task.wait()).status, project.git("show", "main:cart.js"), project.exists("cart.js")]).toEqual([
    "shipped",
    "sum",
    false,
  ]);
});

test("a base that moves during the checks is merged and checked again", async () => {
  const held = heldCheck();
  const task = await started("lands", shop(checks(`[ -f .git ] || { ${held.command}; }`)));
  task.implement();
  await held.began();
  task.commit({ theirs: "" }, task.project);
  const theirs = task.project.git("rev-parse", "main");
  held.release();
  expect([(await task.wait()).status, task.project.git("rev-parse", "main^"), held.starts().length]).toEqual([
    "shipped",
    theirs,
    2,
  ]);
});

test("a source file that git ignores keeps the work from landing, and is named", async () => {
  const project = shop(checks("[ ! -e app ] || cat lib/util.js"), { ".gitignore": ".warlock\nlib/\n" });
  const task = await started("lands", project);
  task.tree.write("lib/util.js", "");
  expect((await task.pass({ app: "" })).instructions).toMatch(/Git ignores these files.*: lib\/util\.js\./);
  expect(project.exists("app")).toBe(false);
});

test("commits that were taken off the base do not come back unreviewed with a branch", async () => {
  const project = shop();
  project.write("secret", "regretted");
  project.commitAll();
  const task = await started("change", project);
  task.implement();
  await task.untilReview();
  project.git("reset", "--hard", "HEAD~");
  task.verdict("approved");
  task.next();
  await task.untilReview();
  expect([task.gitCommandsOfRequest()[0], project.exists("secret")]).toEqual([
    expect.stringContaining("regretted"),
    false,
  ]);
});

test("`run land` lands at a ship step, only there, and once", async () => {
  const task = await started("chore");
  const land = (by?) => landBoardRun({ by }, task.project.path);
  expect(thrownBy(land).message).toContain("not at a ship step");
  expect((await task.pass()).instructions).toContain("board run land 1");
  expect(thrownBy(() => land("rev")).message).toContain("Only imp or a person");
  expect(task.tree.json(["run", "land"]).step).toEqual({ id: "ship", type: "land" });
  expect([(await task.wait()).status, land().status]).toEqual(["shipped", "shipped"]);
  expect(task.project.git("rev-list", "--count", "--merges", "main")).toBe("1");
});

test("work that someone merged by hand before its landing is checked, and not merged again", async () => {
  const task = await started("change");
  task.implement();
  await task.untilReview();
  task.project.git("merge", "--squash", "board/1");
  const squash = task.project.commitAll();
  task.verdict("approved");
  expect([(await task.wait()).status, task.project.git("rev-parse", "main"), task.item.work.landed]).toEqual([
    "shipped",
    squash,
    squash,
  ]);
});

test("the board's checkouts have their submodules, so a check that needs one passes", async () => {
  const library = shop({}, { "util.js": "" });
  const project = shop(checks("test -e vendor/util.js"));
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "vendor");
  project.commitAll();
  fs.rmSync(library.path, { recursive: true });
  const task = await started("lands", project);
  expect((await task.pass()).status).toBe("shipped");
  expect(project.json(["run", "clean"]).removed).toHaveLength(1);
});

test("a person can send work back at the ship step, and the example's URL ships nothing", async () => {
  const task = await started("chore");
  const { output } = await task.pass();
  expect(task.refusal(output.example)).toContain("pr: that is the example");
  expect(task.person("reject", { why: "Wrong rate" })).toMatchObject({
    step: { id: "implement" },
    instructions: expect.stringContaining("Wrong rate"),
  });
  await task.pass({ "cart.js": "right" });
  expect(task.done(PR).status).toBe("shipped");
});

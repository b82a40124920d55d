import { expect, test } from "vitest";
import { addBoardItem, editBoardItem, moveBoardItem, readBoardItem, takeBoardItem } from "../../../src";
import { refusalOf } from "../../support/items";
import { PR, REVIEWED, shop, started } from "../shop";

const GATED = { defaultFlow: "change" };
const add = (project, fields = {}) => addBoardItem({ title: "Totals", ...fields }, project.path).id;

test("with defaultFlow, take starts the run in a worktree, and the item reaches review only through it", () => {
  const project = shop(GATED);
  for (const flow of [undefined, "none", undefined]) add(project, { flow });
  const worktree = project.file(".worktrees/1");
  expect(project.json(["take", "--by", "imp"])).toMatchObject({
    item: { reviewer: "human", branch: "board/1", checkout: worktree, run: { flow: "change" } },
    run: { status: "agent", step: { id: "implement" }, context: { worktree } },
  });
  expect(project.json(["take", "--by", "imp"])).not.toHaveProperty("run");
  expect(project.json(["submit", "2"]).exit).toBe(0);

  moveBoardItem(3, "in-progress", { by: "imp" }, project.path);
  for (const words of [
    ["status", "3", "ready-for-review"],
    ["submit", "3"],
  ])
    expect(project.json(words)).toMatchObject({
      code: "WL7403",
      message: expect.stringContaining("only through its run"),
    });
  expect(moveBoardItem(3, "ready-for-review", { force: true }, project.path).history.at(-1).forced).toBe(true);
});

test("agents that take at the same instant each get an item of their own, and its setup runs once", async () => {
  const project = shop({ ...GATED, setup: ['echo $WARLOCK_ITEM >> "$WARLOCK_MAIN_CHECKOUT/../setups"'] });
  const agents = ["ann", "bob", "cy"];
  for (const _ of agents) add(project);
  const taken = await Promise.all(agents.map((by) => project.jsonLater(["take", "--by", by, "--reviewer", "rev"])));
  expect(taken).toMatchObject(
    agents.map((assignee) => ({ item: { assignee, reviewer: "rev" }, run: { status: "agent" } })),
  );
  expect(project.read("../setups").trim().split("\n").sort()).toEqual(["1", "2", "3"]);
});

test("an item whose setup fails is given back, and the library's take starts a run too", () => {
  const project = shop({ ...GATED, setup: ['echo secret; test -e "$WARLOCK_MAIN_CHECKOUT/../ready"'] });
  add(project);
  expect(refusalOf(() => takeBoardItem({ by: "imp", reviewer: "rev" }, project.path)).code).toBe("WL7407");
  const item = readBoardItem(1, project.path);
  expect(item).toMatchObject({ state: "todo", assignee: null, reviewer: null });
  expect(JSON.stringify(item)).not.toContain("secret");

  project.write("../ready", "");
  expect(takeBoardItem({ by: "imp" }, project.path).run).toMatchObject({ step: "implement" });
});

test("a config that is broken or not committed is never passed over in silence", () => {
  const project = shop();
  add(project);
  project.write("board.config.json", '{"defaultFlow": "change",}');
  project.commitAll();
  const before = project.tree();
  expect(project.json(["take", "--by", "imp"])).toMatchObject({
    code: "WL7407",
    message: expect.stringContaining("not valid"),
  });
  expect(project.json(["add", "Typo", "--flow", "chnage"]).exit).toBe(1);
  expect(project.tree()).toEqual(before);

  project.git("rm", "--cached", "board.config.json");
  project.git("commit", "-m", "Untrack the config");
  expect(project.json(["take", "--by", "imp"]).warnings).toEqual([
    expect.stringContaining("until it is committed to main"),
  ]);
});

test("an unknown flow is refused when it is named, with those that there are", () => {
  const project = shop();
  expect(refusalOf(() => add(project, { flow: "chnage" })).message).toMatch(/no flow "chnage".*change.*lands/);
  expect(editBoardItem(add(project), { flow: "lands" }, project.path).flow).toBe("lands");
});

test("take passes over an item until the base holds the work that it comes after", async () => {
  const first = await started("reviewed", shop({ ...REVIEWED, ...GATED }));
  const { project } = first;
  add(project, { after: [1] });
  await first.review();
  first.done(PR);
  expect(project.run(["status", "1"]).stdout).toContain("approved, not on main");
  expect(project.json(["take", "--by", "imp"]).exit).toBe(3);
  expect(project.json(["take", "2", "--by", "imp"]).message).toContain("until main holds the work of #1");

  project.git("merge", "board/1");
  expect(project.json(["status", "1"]).landing).toMatchObject({ isLanded: true });
  expect(project.in(project.json(["take", "--by", "imp"]).run.context.worktree).exists("cart.js")).toBe(true);
});

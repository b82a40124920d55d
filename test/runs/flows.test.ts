import { expect, test } from "vitest";
import * as z from "zod";
import { addBoardItem, BOARD_TRANSITIONS, readBoardItem } from "../../src";
import { followGuide } from "../support/guide";
import { emptyProject, Project } from "../support/project";
import { checks, heldCheck, PR, shop, started, Task } from "./shop";

/** An agent that knows nothing but what `next` prints: it hands in each example, once it has made it true. */
async function follow(project: Project) {
  const seen: string[] = [];
  for (;;) {
    const { status, step, message, instructions, output, context } = project.json(["run", "next"]);
    if (status === "shipped" || status === "done") return { seen, status };
    const command = message.match(/`board (run \w+ \d+)/)[1].split(" ");
    if (status === "running_gate") {
      expect(project.json(command).exit).toBe(0);
      continue;
    }
    seen.push(step.id);
    expect(z.fromJSONSchema(output.schema).safeParse(output.example).error).toBeUndefined();
    const tree = new Project(context.worktree);
    if (step.type === "implement") {
      tree.write("cart.js", step.id);
      tree.commitAll();
    }
    const json = instructions.match(/^ {4}board run done \d+ --output '(.*)'$/m)[1].replace("pull/12", "pull/1");
    expect(tree.json([...command, "--output", json])).toMatchObject({ exit: 0, accepted: true, errors: [] });
  }
}

test.each([
  ["do", ["implement"], "done", "ready-for-review"],
  ["chore", ["implement", "ship"], "shipped", "ready-for-review"],
  ["change", ["implement"], "shipped", "approved"],
  ["feature", ["plan", "implement", "ship"], "shipped", "approved"],
  ["bugfix", ["reproduce", "diagnose", "plan", "implement", "ship"], "shipped", "approved"],
])("the flow %s goes from start to end on what `next` prints", async (flow, seen, status, state) => {
  const project = shop();
  addBoardItem({ title: "Totals", assignee: "imp", reviewer: "rev" }, project.path);
  // The reviewer, too, types only what its request shows.
  const review = `m=$("$0" "$1" watch rev --timeout 100 | grep -o 'send imp .*--verdict') && eval '"$0" "$1"' "$m" approved`;
  const reviewer = state === "approved" && project.start([], { through: ["sh", "-c", review] });
  expect(project.json(["run", "start", "1", "--flow", flow, "--worktree"]).exit).toBe(0);

  expect(await follow(project)).toEqual({ seen, status });
  if (reviewer) expect((await reviewer.done).exit).toBe(0);
  const { history, ...item } = readBoardItem(1, project.path);
  expect([item.state, item.run]).toEqual([state, undefined]);
  for (const { from, to } of history.slice(1)) expect(BOARD_TRANSITIONS[from]).toContain(to);
});

test("a clean run of the flow feature costs its agent under 2.5 KB of output", async () => {
  const project = shop();
  addBoardItem({ title: "Round totals to cents", assignee: "imp", reviewer: "rev" }, project.path);
  const task = new Task(project, 1, new Project(project.file(".worktrees/1")));
  const outputs = [project.run(["run", "start", "1", "--worktree"])];
  outputs.push(project.run(["run", "done", "--output", '{"plan":"Round the sum, and test it."}']));
  task.commit({ "cart.js": "sum", "test.js": "" });
  outputs.push(task.tree.run(["submit", "1", "Round the sum", "--by", "imp"]));
  await task.untilReview();
  task.verdict("approved");
  for (const command of ["wait", "land", "wait"]) outputs.push(project.run(["run", command]));

  // The temp folder's length varies by machine, so the project's path counts as 30 characters.
  const text = outputs
    .map(({ stdout, stderr }) => stdout + stderr)
    .join("")
    .replaceAll(project.path, "x".repeat(30));
  expect([text.includes("The run is shipped"), Buffer.byteLength(text) < 2500]).toEqual([true, true]);
});

test("two runs have their gates running at once, each in its own worktree", async () => {
  const held = heldCheck();
  const project = shop(
    checks(`${held.command}; test -e "only-$WARLOCK_ITEM" && test "$(ls only-*)" = "only-$WARLOCK_ITEM"`),
  );
  const [one, two] = [await started("chore", project), await started("do", project)];
  one.implement({ "only-1": "" });
  two.implement({ "only-2": "" });
  await held.began(2);
  expect(project.json(["run", "next"])).toMatchObject({ code: "WL7407", message: expect.stringContaining("1, 2") });
  expect(project.run(["status"]).stdout.match(/run \w+.*check/g)).toHaveLength(2);
  expect(project.json(["inbox", "imp"]).items).toHaveLength(2);
  held.release();

  expect(await two.wait()).toMatchObject({ status: "done" });
  expect(await one.wait()).toMatchObject({ step: { id: "ship" } });
  // The only live run is now item 1, but this worktree still means its own.
  expect(two.tree.in("deep").json(["run", "next"])).toMatchObject({ item: 2, status: "done" });
  expect(one.done(PR).status).toBe("shipped");
  expect(one.mail("rev").map(({ subject, commit }) => [subject, commit])).toEqual([
    ["The run of item 2 is done", two.tree.git("rev-parse", "HEAD")],
    ["The run of item 1 is shipped", one.tree.git("rev-parse", "HEAD")],
  ]);
});

test("the guide takes a reader from `run init` to a shipped item", () => {
  const project = emptyProject();
  expect(followGuide(project, "docs/runs.md")).toContain("The run is shipped");
  expect(readBoardItem(1, project.in("shop").path).state).toBe("approved");
});

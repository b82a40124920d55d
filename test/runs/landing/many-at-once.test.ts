import { spawnSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CALLERS_HAVE_CALLEES, checks, shop, started } from "../shop";

/** Each passes alone. A rename and a call fail together, and two rates conflict. */
const CHANGES = {
  rename: () => ({ "defines-sum": null, "defines-total": "" }),
  call: () => ({ "uses-sum": "" }),
  rate: (id) => ({ rate: `${id}\n` }),
  apart: () => ({}),
};

const scenes = fc.record({
  changes: fc.shuffledSubarray(["rename", "call", "rate", "rate", "apart"], { minLength: 4 }),
  pausesMs: fc.array(fc.nat(200), { minLength: 6, maxLength: 6 }),
});

const SEEDED = { seed: Number(process.env.SEED ?? 14), numRuns: Number(process.env.SCENES ?? 2), endOnFailure: true };

test("runs that land at once, beside a person who commits, put only checked and reviewed work on the base", async () => {
  const seen = { landings: 0, setbacks: 0, commitsOfPerson: 0 };
  const play = async ({ changes, pausesMs }) => {
    const project = shop(checks(CALLERS_HAVE_CALLEES), { "defines-sum": "", rate: "0\n", notes: "", diary: "" });
    const tasks = [];
    for (const change of changes) {
      const task = await started("change", project);
      task.commit({ [`own-${task.id}`]: "", ...CHANGES[change](task.id) });
      task.done({ summary: change });
      tasks.push(task);
    }
    for (const task of tasks) await task.untilReview();
    const reviewed = tasks.map((task) => task.verdict("approved").item.history.at(-1).commit);
    project.write("notes", "uncommitted");

    const landings = Promise.all(tasks.map((task) => task.wait()));
    const commitsOfPerson = [];
    for (const [entry, pauseMs] of pausesMs.entries()) {
      await delay(pauseMs);
      project.write("diary", `entry ${entry}`);
      // Git refuses a commit that meets a landing's lock. The entry then stays uncommitted.
      const { status } = spawnSync("git", ["commit", "-m", `Entry ${entry}`, "diary"], { cwd: project.path });
      if (status === 0) commitsOfPerson.push(`Entry ${entry}`);
    }
    const ends = await landings;

    const history = project.git("log", "--first-parent", "--reverse", "--format=%H %P %s", "main").split("\n");
    expect(history.flatMap((line) => line.match(/Entry \d+$/) ?? [])).toEqual(commitsOfPerson);
    expect([project.read("notes"), project.read("diary")]).toEqual(["uncommitted", "entry 5"]);
    expect(project.git("status", "--porcelain", "--", ":!notes", ":!diary")).toBe("");

    project.git("clone", "--quiet", ".", "../audit");
    const audit = project.in("../audit");
    const landedItems = history.flatMap((line) => {
      const [, commit, before, work, id] = line.match(/^(\S+) (\S+) (\S+) Merge item (\d+)/) ?? [];
      if (!commit) return [];
      audit.git("checkout", "--quiet", before);
      audit.git("merge", "--no-edit", reviewed[id - 1]);
      expect([work, audit.git("diff", commit)]).toEqual([reviewed[id - 1], ""]);
      expect(spawnSync("sh", ["-c", CALLERS_HAVE_CALLEES], { cwd: audit.path }).status).toBe(0);
      return Number(id);
    });
    const shipped = ends.filter(({ status }) => status === "shipped").map(({ item }) => item);
    expect(landedItems.sort()).toEqual(shipped);
    expect(tasks.filter(({ id }) => project.exists(`own-${id}`)).map(({ id }) => id)).toEqual(shipped);
    for (const end of ends) expect(end.status === "shipped" || end.step.id === "implement", end.message).toBe(true);

    seen.landings += shipped.length;
    seen.setbacks += tasks.length - shipped.length;
    seen.commitsOfPerson += commitsOfPerson.length;
  };
  await fc.assert(fc.asyncProperty(scenes, play), SEEDED);
  expect(Object.values(seen)).not.toContain(0);
});

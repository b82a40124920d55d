import fs from "node:fs";
import { expect, test } from "vitest";
import { runGates } from "../../../src/runs/gates/worker";
import { landRun } from "../../../src/runs/operations/land";
import { openBoard } from "../../../src/store/locate/board";
import { emptyProject } from "../../support/project";
import { checks, shop, started } from "../shop";

test("after a kill at each point of a landing, the base is old or checked, and the next worker lands the work once", async () => {
  const [outside, temporary] = [emptyProject(), emptyProject()];
  const project = shop(checks(`git rev-parse HEAD >> ${outside.file("checked")}`), { notes: "" });
  const task = await started("chore", project);
  await task.pass();
  task.commit({ theirs: "" }, project);
  project.write("notes", "uncommitted");
  const board = openBoard({ cwd: project.path });
  landRun(board, { id: 1 });
  const old = project.git("rev-parse", "main");
  fs.cpSync(project.path, outside.file("copy"), { recursive: true });

  const foundAfterKill = new Set();
  for (let point = 1; ; point++) {
    project.remove(".");
    fs.cpSync(outside.file("copy"), project.path, { recursive: true });
    outside.write("checked", "");
    const env = {
      NODE_OPTIONS: `--require ${import.meta.dirname}/kill-worker.cjs`,
      KILL_AT: `${point}`,
      TMPDIR: temporary.path,
    };
    if (project.run(["run", "worker", "1"], { env }).exit === 0) break;

    const tip = project.git("rev-parse", "main");
    expect(tip === old || outside.read("checked").includes(tip), `point ${point}`).toBe(true);
    foundAfterKill.add(`${tip === old ? "old" : "new"} base, ${project.exists("cart.js") ? "new" : "old"} files`);

    task.ageHeartbeat(task.run.attempt);
    await runGates(board, 1);
    const merges = project.git("rev-list", "--merges", "main");
    expect(task.run, `point ${point}`).toMatchObject({ status: "shipped", landed: merges });
    expect([outside.read("checked").includes(merges), project.git("status", "--porcelain")]).toEqual([true, "M notes"]);
    expect(fs.readdirSync(temporary.path).flatMap((name) => fs.readdirSync(temporary.file(name)))).toEqual([]);
  }
  expect([...foundAfterKill]).toEqual(["old base, old files", "old base, new files", "new base, new files"]);
});

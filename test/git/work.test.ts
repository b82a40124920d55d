import { expect, test } from "vitest";
import { ownChanges } from "../../src/git/changes";
import { commitThatBrought, forkBeforeOwnWork, holdsWork } from "../../src/git/work";
import { repository } from "./repository";

const LINES = "1\n2\n3\n4\n5\n6\n7\n";

function withTask() {
  const made = repository({ shared: LINES });
  made.project.git("switch", "-c", "task");
  const tip = made.commit({ shared: LINES.replace("1", "one"), "[mine]": "" });
  made.project.git("switch", "main");
  return {
    ...made,
    work: { fork: made.start, tip },
    theirs: made.commit({ shared: LINES.replace("7", "seven"), theirs: "" }),
  };
}

test("a squash holds the work, and is still the commit that brought it once those lines have changed again", () => {
  const { project, cwd, commit, work, theirs } = withTask();
  expect([holdsWork(cwd, theirs, work, []), commitThatBrought(cwd, work, theirs, [])]).toEqual([false, undefined]);
  project.git("merge", "--squash", "task");
  const squash = commit({});
  const later = commit({ shared: "rewritten" });
  expect([holdsWork(cwd, squash, work, []), holdsWork(cwd, later, work, [])]).toEqual([true, false]);
  expect(commitThatBrought(cwd, work, later, [])).toBe(squash);
});

test("what a branch merges in from the base is not its own work, and what it put there first is", () => {
  const { project, cwd, start, theirs } = withTask();
  project.git("switch", "task");
  project.git("merge", "--no-edit", "main");
  const tip = project.git("rev-parse", "HEAD");
  expect(forkBeforeOwnWork(cwd, "task", { fork: theirs, tip }, start, [])).toBe(theirs);
  expect(ownChanges(cwd, start, tip, theirs, [])).toEqual(["[mine]", "shared"]);
  // As after a fast-forward of the base to the branch.
  expect(forkBeforeOwnWork(cwd, "task", { fork: tip, tip }, start, [])).toBe(start);
});

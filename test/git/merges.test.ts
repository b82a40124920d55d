import { expect, test } from "vitest";
import { fastForward, undoHalfFastForward } from "../../src/git/fast-forward";
import { mergeInto, mergeTree } from "../../src/git/merges";
import { repository } from "./repository";

function withCandidate() {
  const made = repository({ "café rate": "1", notes: "" });
  const to = made.commit({ "café rate": "2", added: "" });
  made.project.git("reset", "--hard", made.start);
  return { ...made, move: { branch: "main", from: made.start, to } };
}

test("a conflict is named, and leaves the checkout alone", () => {
  const { project, cwd, commit, move } = withCandidate();
  const ours = commit({ "café rate": "3" });
  expect(mergeTree(cwd, ours, move.to).conflicts).toEqual(["café rate"]);
  expect([mergeInto(cwd, move.to, "Merge").conflicts, project.git("status", "--porcelain")]).toEqual([
    ["café rate"],
    "",
  ]);
});

test("a fast-forward names the local changes in its way, even where git is told to stash them", () => {
  const { project, cwd, move } = withCandidate();
  project.git("config", "merge.autostash", "true");
  project.write("café rate", "mine");
  expect(fastForward(cwd, move)).toMatchObject({ folder: cwd, files: ["café rate"] });
  expect([project.read("café rate"), project.git("rev-parse", "main")]).toEqual(["mine", move.from]);
});

test("a fast-forward does not happen once the branch has moved, whether it is checked out or not", () => {
  const { project, cwd, commit, move } = withCandidate();
  commit({ notes: "newer" });
  expect(fastForward(cwd, move)).toBe("outdated");
  project.git("switch", "--detach");
  expect(fastForward(cwd, move)).toBe("outdated");
});

test("half a fast-forward is taken back, but neither a person's staged change nor what they have committed", () => {
  const { project, cwd, move } = withCandidate();
  project.git("read-tree", "-m", "-u", move.from, move.to);
  project.write("notes", "mine");
  project.git("add", "notes");
  undoHalfFastForward(cwd, move);
  expect(project.git("status", "--porcelain")).toBe("M  notes");

  project.git("read-tree", "-m", "-u", move.from, move.to);
  project.commitAll();
  undoHalfFastForward(cwd, move);
  expect(project.git("status", "--porcelain")).toBe("");
});

import fs from "node:fs";
import path from "node:path";
import { fileAt, isAncestor } from "./branches";
import { git, tryGit } from "./git";

// `paths` are pathspecs. Plumbing commands are used throughout, since a user's diff settings do not reach them.

const NAMES = ["-r", "-z", "--name-only", "--no-renames", "--no-commit-id"];

export function filesBetween(cwd: string, from: string, to: string, paths: string[]): string[] {
  return from === to ? [] : names(git(cwd, ["diff-tree", ...NAMES, from, to, "--", ...paths]));
}

/** What the commits since `start` changed in the end, leaving out all that came from `bases` by a merge or a rebase. */
export function ownChanges(cwd: string, start: string, tip: string, bases: string[], paths: string[]): string[] {
  const changed = filesBetween(cwd, start, tip, paths);
  if (changed.length === 0) return [];
  const list = (...args: string[]): string[] =>
    git(cwd, ["rev-list", ...args, "--not", ...bases])
      .split("\n")
      .filter(Boolean);
  const added = list("--parents", `${start}..${tip}`);
  const [commits, parents] = [
    added.map((line) => line.split(" ")[0]),
    added.flatMap((line) => line.split(" ").slice(1)),
  ];
  if (added.length > 0 && parents.every((parent) => parent === start || commits.includes(parent))) return changed;

  // From both sides, so that a commit which was dropped counts too.
  const touched = list("--no-merges", "--cherry-pick", `${start}...${tip}`).flatMap((commit) =>
    names(git(cwd, ["diff-tree", ...NAMES, commit])),
  );
  const own = new Set([...touched, ...list("--merges", `${start}..${tip}`).flatMap((merge) => editedIn(cwd, merge))]);
  return changed.filter((file) => own.has(file));
}

/** Whether the changes from `fork` to `tip` are in `commit`, be it by a merge, a squash or a rebase. */
export function holdsWork(cwd: string, commit: string, work: { fork: string; tip: string }, paths: string[]): boolean {
  const files = filesBetween(cwd, work.fork, work.tip, paths);
  if (files.length === 0) return isAncestor(cwd, work.tip, commit);
  const unlike = (other: string): Set<string> => new Set(filesBetween(cwd, other, commit, paths));
  const [unlikeTip, unlikeFork] = [unlike(work.tip), unlike(work.fork)];
  return files.every(
    (file) =>
      !unlikeTip.has(file) || (unlikeFork.has(file) && mergeAddsNothing(cwd, file, [commit, work.fork, work.tip])),
  );
}

/** A three-way merge and not a reversed patch, which also fits wherever its context is repeated. */
function mergeAddsNothing(cwd: string, file: string, commits: [ours: string, base: string, theirs: string]): boolean {
  const versions = commits.map((commit) => fileAt(cwd, commit, file));
  if (!versions.every((version) => version !== undefined)) return false;
  const scratch = fs.mkdtempSync(path.join(process.getBuiltinModule("node:os").tmpdir(), "board-merge-"));
  try {
    const copies = versions.map((version, index) => {
      const copy = path.join(scratch, String(index));
      fs.writeFileSync(copy, version);
      return copy;
    });
    const { ok, bytes } = tryGit(cwd, ["merge-file", "--stdout", ...copies]);
    return ok && bytes.equals(versions[0] as Buffer);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The files in which a merge has lines that come from neither side. */
function editedIn(cwd: string, merge: string): string[] {
  return names(git(cwd, ["diff-tree", "-c", ...NAMES, merge])).filter((file) =>
    /^(@@@|Binary)/m.test(git(cwd, ["diff-tree", "--cc", "-U0", merge, "--", `:(literal)${file}`])),
  );
}

function names(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

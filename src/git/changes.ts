import { git, gitList } from "./git";

// `paths` are pathspecs. Plumbing commands are used throughout, since a user's diff settings do not reach them.

const NAMES = ["-r", "-z", "--name-only", "--no-renames", "--no-commit-id"];

export function filesBetween(cwd: string, from: string, to: string, paths: string[]): string[] {
  return from === to ? [] : gitList(cwd, ["diff-tree", ...NAMES, from, to, "--", ...paths]);
}

/** The files that the commits since `start` changed, leaving out what a merge or a rebase brought in from `fork`. */
export function ownChanges(cwd: string, start: string, tip: string, fork: string, paths: string[]): string[] {
  const changed = filesBetween(cwd, start, tip, paths);
  if (changed.length === 0) return [];

  const list = (...args: string[]): string[] => gitList(cwd, ["rev-list", ...args, "--not", fork]);
  const added = list("--parents", `${start}..${tip}`).map((line) => line.split(" "));
  const known = new Set([start, ...added.map(([commit]) => commit)]);
  const isPlainLine = added.length > 0 && added.every(([, ...parents]) => parents.every((parent) => known.has(parent)));
  if (isPlainLine) return changed;

  // `...` lists both sides, so that a commit which `git reset` dropped counts as a change too.
  const touched = list("--no-merges", "--cherry-pick", `${start}...${tip}`).flatMap((commit) =>
    gitList(cwd, ["diff-tree", ...NAMES, commit]),
  );
  const own = new Set([...touched, ...list("--merges", `${start}..${tip}`).flatMap((merge) => editedIn(cwd, merge))]);
  return changed.filter((file) => own.has(file));
}

/** The files in which a merge has lines that come from neither side. */
function editedIn(cwd: string, merge: string): string[] {
  return gitList(cwd, ["diff-tree", "-c", ...NAMES, merge]).filter((file) =>
    /^(@@@|Binary)/m.test(git(cwd, ["diff-tree", "--cc", "-U0", merge, "--", `:(literal)${file}`])),
  );
}

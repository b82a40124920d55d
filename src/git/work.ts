import fs from "node:fs";
import path from "node:path";
import { fileAt, isAncestor } from "./branches";
import { filesBetween } from "./changes";
import { gitList, tryGit } from "./git";

// Whether a branch's work has reached another branch, by whatever means. `paths` are pathspecs.

/** The changes from the commit `fork` to the commit `tip`. */
export interface Work {
  fork: string;
  tip: string;
}

/** With more files than this, their names might not fit on a command line. */
const MOST_FILES_TO_NAME = 100;
const MOST_REFLOG_ENTRIES = 100;

/** Whether the work's changes are in `commit`, be it by a merge, a squash or a rebase. */
export function holdsWork(cwd: string, commit: string, work: Work, paths: string[]): boolean {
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

/** The first commit on the way to `baseTip` that holds the work. Later commits may have changed those lines again. */
export function commitThatBrought(cwd: string, work: Work, baseTip: string, paths: string[]): string | undefined {
  const files = filesBetween(cwd, work.fork, work.tip, paths);
  const filter = files.length > MOST_FILES_TO_NAME ? [] : files.map((file) => `:(top,literal)${file}`);
  const candidates = gitList(cwd, [
    "rev-list",
    "--first-parent",
    "--reverse",
    `${work.fork}..${baseTip}`,
    "--",
    ...filter,
  ]);
  return files.length === 0 ? undefined : candidates.find((commit) => holdsWork(cwd, commit, work, paths));
}

/**
 * Where a diff must start to show all of a branch's work. That is `work.fork`, the commit shared with the base, unless
 * part of the work was merged into the base early. It is then the base's last commit without any, at the oldest `start`.
 */
export function forkBeforeOwnWork(cwd: string, branch: string, work: Work, start: string, paths: string[]): string {
  if (work.fork === start || !isAncestor(cwd, start, work.fork)) return work.fork;

  const holds = (holder: string, commit: string): boolean =>
    isAncestor(cwd, commit, holder) || holdsWork(cwd, holder, { fork: `${commit}^`, tip: commit }, paths);
  const unmerged = gitList(cwd, ["rev-list", "--no-merges", "--min-parents=1", `${work.fork}..${work.tip}`]);
  const own = [...new Set([...commitsMadeOn(cwd, branch), ...unmerged])];
  const holdsOwnWork = (holder: string): boolean => own.some((one) => holds(holder, one) && !holds(start, one));

  const newestFirst = gitList(cwd, ["rev-list", "--first-parent", `${start}..${work.fork}`]);
  return newestFirst.find((commit) => !holdsOwnWork(commit)) ?? start;
}

/** From the reflog, since after a fast-forward of the base the history alone cannot tell whose commit is whose. */
function commitsMadeOn(cwd: string, branch: string): string[] {
  const options = ["--no-show-signature", `--max-count=${MOST_REFLOG_ENTRIES}`, "--format=%H %gs"];
  const { stdout } = tryGit(cwd, ["log", "--walk-reflogs", ...options, `refs/heads/${branch}`, "--"]);
  return stdout.match(/^[0-9a-f]+(?= (commit|commit \(amend\)|cherry-pick|revert|am):)/gm) ?? [];
}

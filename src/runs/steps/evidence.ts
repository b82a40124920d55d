import { someOf } from "../../core/counted";
import { CONFIG_FILE } from "../../core/rules/flows";
import { commitOf, isAncestor } from "../../git/branches";
import { ownChanges } from "../../git/changes";
import { ignoredFiles } from "../../git/worktrees";
import type { Board } from "../../store/locate/board";
import type { Run } from "../../store/runs/run-format";
import { unprovenGates } from "../engine/position";
import { objectionToMerge } from "../landing/merged-elsewhere";
import { TaskBranch } from "../task-branch";
import { allowedFilesInWords, mayChange } from "./edit-rules";

/** The commit that was judged, and each way in which git contradicts a hand-in. */
interface Findings {
  tip: string;
  errors: string[];
  /** Values to keep in place of those given. */
  resolved?: Record<string, unknown>;
  /** A merge commit that no proof covers yet. */
  unchecked?: string | undefined;
}

export const EXAMPLE_PULL_REQUEST = "https://example.com/shop/pull/12";

/** Compares a hand-in of the right shape with git. */
export type Evidence = (board: Board, run: Run, output: Record<string, unknown>) => Findings;

/** The tree is clean, and the step changed only what it may. Without a checkout, there are no `files` and no `fork`. */
export function scopeEvidence(board: Board, run: Run): Findings & { files?: string[]; fork?: string } {
  const branch = new TaskBranch(board, { ...run, ...run.fix });
  const checkout = branch.checkout();
  if (typeof checkout === "string") return { tip: run.commit, errors: [checkout] };

  const { commit: tip, dirty } = checkout;
  const { fork, changesConfig } = branch.workUpTo(tip);
  const files = ownChanges(run.repository, run.fix?.start ?? run.commit, tip, fork, branch.paths);
  const forbidden = files.filter((file) => file !== CONFIG_FILE && !mayChange(run, file));
  const errors = faults(
    dirty.length > 0 && uncommitted(dirty),
    forbidden.length > 0 &&
      `This step may change ${allowedFilesInWords(run)}. Undo the changes to: ${someOf(forbidden)}.`,
    changesConfig && configChanged(run),
  );
  return { tip, errors, files, fork };
}

export const planEvidence: Evidence = (board, run, { plan }) => {
  const { tip, errors } = scopeEvidence(board, run);
  const placeholder = String(plan).match(/\b(TODO|TBD)\b/)?.[0];
  return { tip, errors: faults(placeholder && `plan: holds ${placeholder}. Decide that point, or ask.`, ...errors) };
};

export const implementEvidence: Evidence = (board, run, output) => {
  const { tip, errors, files, fork } = scopeEvidence(board, run);
  if (!files || !fork) return { tip, errors };
  if (output.noChange) {
    const untrue = files.length > 0 && `noChange: but the step's commits change ${someOf(files)}.`;
    return { tip, errors: faults(...errors, untrue) };
  }

  const [claimed, tests] = [output.filesChanged, output.testsAdded].map((names) =>
    (names as string[] | undefined)?.map((name) => name.replace(/^\.\//, "")),
  );
  // An earlier step's files may be named too, such as the test that reproduced a bug.
  const branch = new TaskBranch(board, run);
  const ofBranch = branch.files(fork, tip);
  const lacking = (names: string[], among: string[], fault: string): string | false => {
    const known = new Set(among);
    const absent = names.filter((name) => !known.has(name));
    return absent.length > 0 && `${fault}: ${someOf(absent)}.`;
  };
  // After a setback, merging the base in may be the whole cure. The gates will tell.
  const needsNoCommit = run.back && ofBranch.length > 0 && (run.back.codeMayStand || branch.differs(run.commit, tip));
  const untrue = faults(
    files.length === 0 && !needsNoCommit && `${NO_COMMIT} If nothing needs to change, hand in {"noChange":"<why>"}.`,
    lacking(claimed ?? [], [...files, ...ofBranch], "filesChanged: names what the step's commits did not change"),
    lacking(files, claimed ?? files, "filesChanged: leaves out what the step's commits changed"),
    lacking(tests ?? [], [...files, ...ofBranch], "testsAdded: names what the step's commits did not change"),
  );
  return { tip, errors: [...errors, ...untrue] };
};

export const fixEvidence: Evidence = (board, run, { result }) => {
  if (result !== "fixed") return { tip: run.commit, errors: [] };
  const { tip, errors, files } = scopeEvidence(board, run);
  return { tip, errors: faults(...errors, files?.length === 0 && NO_COMMIT) };
};

export const shipEvidence: Evidence = (board, run, { pr, mergeCommit }) => {
  const branch = new TaskBranch(board, run);
  const checkout = branch.checkout();
  const merge = typeof mergeCommit === "string" ? commitOf(run.repository, mergeCommit) : undefined;
  const restore = `Restore it at the proven commit, ${run.commit}, or give the mergeCommit.`;
  const objection = mergeCommit !== undefined && objectionToMergeCommit(branch, run, merge);
  const errors = faults(
    ...unprovenGates(run).map(({ id }) => `The gate ${id} is not proven.`),
    branch.movedFrom(run.commit) && `The branch has moved since its gates. Run \`board run next ${run.item}\`.`,
    !branch.tip() && !mergeCommit && `The branch ${run.branch} is gone. ${restore}`,
    typeof checkout !== "string" && checkout.dirty.length > 0 && uncommitted(checkout.dirty),
    pr === EXAMPLE_PULL_REQUEST && "pr: that is the example. Give the URL of the pull request that you opened.",
    objection && `mergeCommit: ${objection}`,
  );
  if (!merge) return { tip: run.commit, errors };

  // The check's proof covers the merge if that has the same files, and the check saw no ignored file beside them.
  const isCovered =
    !branch.differs(run.commit, merge) &&
    typeof checkout !== "string" &&
    ignoredFiles(run.worktree, branch.paths, { byFolder: true }).length === 0;
  return { tip: run.commit, errors, resolved: { mergeCommit: merge }, unchecked: isCovered ? undefined : merge };
};

export function configChanged({ base }: Run): string {
  return `The branch changes ${CONFIG_FILE}, which no task may. Restore it as it is on ${base}, and commit.`;
}

const NO_COMMIT = "The step has no new commit that changes a file.";

function objectionToMergeCommit(branch: TaskBranch, run: Run, commit: string | undefined): string | undefined {
  if (!commit) return "git knows no such commit. Fetch it first, if it was made elsewhere.";
  if (!branch.bases().some((tip) => isAncestor(run.repository, commit, tip))) return `it is not on ${run.base}.`;
  const objection = objectionToMerge(branch, run, commit);
  return objection && `it ${objection}`;
}

function uncommitted(files: string[]): string {
  return `The tree is not clean. Commit, stash or remove: ${someOf(files)}.`;
}

function faults(...candidates: (string | false | undefined)[]): string[] {
  return candidates.filter((candidate): candidate is string => !!candidate);
}

import { commitOf, isAncestor } from "../../git/branches";
import { ownChanges } from "../../git/changes";
import { shortCommit } from "../../git/git";
import type { Board } from "../../store/locate/board";
import type { Run } from "../../store/runs/run-format";
import { Code } from "../code";
import { CONFIG_FILE, unprovenGates } from "../engine/position";
import { listFiles } from "../wording";
import { allowedFilesInWords, mayChange } from "./edit-rules";

/** The commit that was judged, and each way in which git contradicts a hand-in. */
interface Findings {
  tip: string;
  errors: string[];
  /** Values to keep in place of those given. */
  resolved?: Record<string, unknown>;
}

/** Compares a hand-in of the right shape with git. */
export type Evidence = (board: Board, run: Run, output: Record<string, unknown>) => Findings;

/** The tree is clean, and the step changed only what it may. `files` is missing when the checkout is. */
export function scopeEvidence(board: Board, run: Run): Findings & { files?: string[] } {
  const code = new Code(board, { ...run, ...run.fix });
  const checkout = code.checkout();
  if (typeof checkout === "string") return { tip: run.commit, errors: [checkout] };
  const { commit: tip, dirty } = checkout;
  const files = ownChanges(run.repository, run.fix?.start ?? run.commit, tip, code.bases(), code.paths);
  const forbidden = files.filter((file) => file !== CONFIG_FILE && !mayChange(run, file));
  const errors = faults(
    dirty.length > 0 && uncommitted(dirty),
    forbidden.length > 0 &&
      `This step may change ${allowedFilesInWords(run)}. Undo the changes to: ${listFiles(forbidden)}.`,
    code.changesConfig(code.fork(tip), tip) && configChanged(run),
  );
  return { tip, errors, files };
}

export const planEvidence: Evidence = (board, run, { plan }) => {
  const { tip, errors } = scopeEvidence(board, run);
  const placeholder = String(plan).match(/\b(TODO|TBD)\b/)?.[0];
  return { tip, errors: faults(placeholder && `plan: holds ${placeholder}. Decide that point, or ask.`, ...errors) };
};

export const implementEvidence: Evidence = (board, run, output) => {
  const { tip, errors, files } = scopeEvidence(board, run);
  if (!files) return { tip, errors };
  if (output.noChange) {
    const untrue = files.length > 0 && `noChange: but the step's commits change ${listFiles(files)}.`;
    return { tip, errors: faults(...errors, untrue) };
  }
  const [claimed, tests] = [output.filesChanged, output.testsAdded].map(
    (names) => new Set((names as string[]).map((name) => name.replace(/^\.\//, ""))),
  ) as [Set<string>, Set<string>];
  const changed = new Set(files);
  const lacking = (names: Iterable<string>, among: Set<string>, fault: string): string | false => {
    const absent = [...names].filter((name) => !among.has(name));
    return absent.length > 0 && `${fault}: ${listFiles(absent)}.`;
  };
  const round = run.back ? " since the run came back" : "";
  const isMergeOnly = files.length === 0 && mayBeCuredByBase(new Code(board, run), run, tip);
  const untrue = faults(
    files.length === 0 && !isMergeOnly && `${NO_COMMIT} If nothing needs to change, hand in {"noChange":"<why>"}.`,
    lacking(claimed, changed, `filesChanged: names what the step's commits${round} did not change`),
    lacking(files, claimed, "filesChanged: leaves out what the step's commits changed"),
    lacking(tests, changed, `testsAdded: names what the step's commits${round} did not change`),
    files.length > 0 &&
      tests.size === 0 &&
      !output.testsReason &&
      "testsReason: say, in 10 characters or more, why this hand-in adds no test, such as that an earlier one covers it.",
  );
  return { tip, errors: [...errors, ...untrue] };
};

export const fixEvidence: Evidence = (board, run, { result }) => {
  if (result !== "fixed") return { tip: run.commit, errors: [] };
  const { tip, errors, files } = scopeEvidence(board, run);
  return { tip, errors: faults(...errors, files?.length === 0 && NO_COMMIT) };
};

export const shipEvidence: Evidence = (board, run, { mergeCommit }) => {
  const code = new Code(board, run);
  const [tip, checkout] = [code.tip(), code.checkout()];
  const merge = typeof mergeCommit === "string" ? commitOf(run.repository, mergeCommit) : undefined;
  const restore = `Restore it at the proven commit, ${run.commit}, or give the mergeCommit.`;
  const errors = faults(
    ...unprovenGates(run).map(({ id }) => `The gate ${id} is not proven.`),
    tip && code.differs(run.commit, tip) && `The branch has moved since its gates. Run \`board run next ${run.item}\`.`,
    !tip && !mergeCommit && `The branch ${run.branch} is gone. ${restore}`,
    typeof checkout !== "string" && checkout.dirty.length > 0 && uncommitted(checkout.dirty),
    mergeCommit !== undefined && mergeObjection(code, run, merge),
  );
  return { tip: run.commit, errors, resolved: merge ? { mergeCommit: merge } : {} };
};

export function configChanged({ base }: Run): string {
  return `The branch changes ${CONFIG_FILE}, which no task may. Restore it as it is on ${base}, and commit.`;
}

const NO_COMMIT = "The step has no new commit that changes a file.";

/** The run came back, and its work now stands on a newer base. The gates will tell whether that was enough. */
function mayBeCuredByBase(code: Code, { back, commit }: Run, tip: string): boolean {
  return back !== undefined && code.differs(commit, tip) && code.differs(code.fork(tip), tip);
}

function mergeObjection(
  code: Code,
  { repository, base, fork, commit: proven }: Run,
  commit: string | undefined,
): string | undefined {
  if (!commit) return "mergeCommit: git knows no such commit. Fetch it first, if it was made elsewhere.";
  if (!code.bases().some((tip) => isAncestor(repository, commit, tip))) return `mergeCommit: it is not on ${base}.`;
  if (code.holds(commit, fork ?? proven, proven)) return undefined;
  return `mergeCommit: it does not hold the work proven at ${shortCommit(proven)}. If the merge had to alter that work, merge ${base} into the branch, so that the gates judge the result.`;
}

function uncommitted(files: string[]): string {
  return `The tree is not clean. Commit, stash or remove: ${listFiles(files)}.`;
}

function faults(...candidates: (string | false | undefined)[]): string[] {
  return candidates.filter((candidate): candidate is string => !!candidate);
}

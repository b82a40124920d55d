import fs from "node:fs";
import path from "node:path";
import { commitOf, isAncestor } from "../../git/branches";
import { type FastForward, fastForward, undoHalfFastForward } from "../../git/fast-forward";
import { shortCommit } from "../../git/git";
import { commitMerge, mergeTree } from "../../git/merges";
import { ignoredFiles } from "../../git/worktrees";
import { waitMs } from "../../process/wait-ms";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { LocalFile } from "../../store/local/local-files";
import type { Board } from "../../store/locate/board";
import { localRunFile, readLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { catchUp } from "../engine/catch-up";
import type { GateOutcome } from "../engine/events";
import { movedOutcome } from "../engine/news";
import { awaitsAttempt, finalGates, ITEM_TRAILER } from "../engine/position";
import type { Attempt } from "../gates/attempt";
import { checksOf } from "../gates/check";
import { type FailedTrial, flakyOutcome, runUntilFailure, setupCommands, tryOnBase } from "../gates/triage";
import { isCheck, isReview } from "../steps/step-types";
import { objectionToMerge } from "./merged-elsewhere";
import { conflictOutcome, failedMergeOutcome, landedOutcome, obstructedOutcome } from "./outcomes";

/** Enough for a person's `git commit` to let go of the index. */
const LOCK_TRIES = 20;
const LOCK_PAUSE_MS = 100;

/**
 * The land gate. It merges the proven commit with the base's tip, checks that candidate in a fresh checkout, and moves
 * the base to it. If the base has moved meanwhile, it starts again.
 */
export async function runLanding(attempt: Attempt, item: BoardItem): Promise<GateOutcome> {
  const { run, branch } = attempt;
  if (run.landing?.mergeCommit) return checkMergeCommit(attempt, run.landing.mergeCommit);

  await attempt.turns.takeAlone("landing");
  for (;;) {
    const baseTip = branch.baseTip();
    if (!baseTip) return { result: "stuck", reason: `The base branch ${run.base} is gone.` };
    const outcome = takeOverFromKilledWorker(attempt, baseTip) ?? (await landOn(attempt, item, baseTip));
    if (outcome) return outcome;
    attempt.removeCheckouts();
  }
}

/** `undefined` if the base is no longer at `baseTip`. */
async function landOn(attempt: Attempt, item: BoardItem, baseTip: string): Promise<GateOutcome | undefined> {
  const { run, branch } = attempt;
  const { repository, base, commit, fork = commit } = run;
  const moved = branch.movedFrom(commit);
  if (moved) return movedOutcome(moved);
  // After `git reset` on the base, the branch would bring back commits that its reviewer never saw.
  if (!isAncestor(repository, fork, baseTip) && !branch.bases().some((tip) => isAncestor(repository, fork, tip)))
    return { result: "moved", tip: commit, reason: `${base} was rewritten, so the work is judged again.` };

  const { tree, conflicts } = mergeTree(repository, baseTip, commit);
  if (conflicts.length > 0) return conflictOutcome(run, baseTip, conflicts);
  const isOnBase = !branch.differs(baseTip, tree);
  const objection = isOnBase && objectionToMerge(branch, run, baseTip);
  if (objection) return { result: "clashed", reason: `The work was merged by other means, and ${base} ${objection}` };
  const candidate = isOnBase ? baseTip : commitMerge(repository, tree, [baseTip, commit], mergeMessage(run, item));

  const failed = await checkInFreshCheckout(attempt, candidate, async (trial) => {
    const onBase = await tryOnBase(attempt, trial, baseTip);
    return (
      onBase.outcome ??
      failedMergeOutcome(attempt, trial, baseTip, `once the work is merged with ${base}`, onBase.finding)
    );
  });
  if (failed) return branch.baseTip() === baseTip ? failed : undefined;
  return isOnBase ? landedOutcome(run, candidate) : moveBase(attempt, { branch: base, from: baseTip, to: candidate });
}

async function checkMergeCommit(attempt: Attempt, commit: string): Promise<GateOutcome> {
  const failed = await checkInFreshCheckout(attempt, commit, async (trial) =>
    failedMergeOutcome(
      attempt,
      trial,
      commit,
      `on the merge commit ${shortCommit(commit)}`,
      "So the work is not shipped.",
    ),
  );
  return failed ?? landedOutcome(attempt.run, commit);
}

/** Runs `setup` and the flow's checks on a commit. `undefined` if they pass. */
function checkInFreshCheckout(
  attempt: Attempt,
  commit: string,
  explain: (trial: FailedTrial) => Promise<GateOutcome>,
): Promise<GateOutcome | undefined> {
  const { run, board, branch } = attempt;
  const sets = new Set(
    finalGates(run)
      .filter(isCheck)
      .map((step) => checksOf(run, step)),
  );
  return attempt.inFreshCheckout(commit, async (folder) => {
    const trial = await runUntilFailure(attempt, folder, [...setupCommands(run), ...[...sets].flat()]);
    if (trial) return trial.isFlaky ? flakyOutcome(trial) : explain(trial);

    const ignored = ignoredFiles(run.worktree, branch.paths, { byFolder: true });
    remadeFilesNote(board, run.item).replace(
      ignored.filter((file) => fs.existsSync(path.join(folder, file))).join("\0"),
    );
    return undefined;
  });
}

/** The ignored files of the worktree that `setup` and the checks made in a fresh checkout too, so deleting them loses nothing. */
export function remadeFilesNote(board: Board, item: number): LocalFile {
  return localRunFile(board, item, "remade-files");
}

async function moveBase(attempt: Attempt, move: FastForward): Promise<GateOutcome | undefined> {
  const { run, board, branch } = attempt;
  for (let tries = 1; ; tries++) {
    // The checks took a while, in which a person may have reset the run or changed the task.
    if (!awaitsAttempt(catchUp(board, run.item).run, run.attempt))
      return { result: "stuck", reason: "The run has moved on." };
    const moved = branch.movedFrom(run.commit);
    if (moved) return movedOutcome(moved);

    moveNote(board, run.item).replace(`${move.from} ${move.to}`);
    const result = fastForward(run.repository, move);
    if (result === "moved") return landedOutcome(run, move.to);
    moveNote(board, run.item).remove();
    if (result === "outdated") return undefined;
    if (tries >= LOCK_TRIES || !/\.lock\b/.test(result.reason)) return obstructedOutcome(run, result);
    await waitMs(LOCK_PAUSE_MS);
  }
}

/** A worker writes this just before it moves the base to a checked candidate, in case it is killed. */
function moveNote(board: Board, item: number): LocalFile {
  return localRunFile(board, item, "moving-base");
}

/** Finds out how far a killed worker got: it has landed this run's work, or it may have left a checkout half moved. */
function takeOverFromKilledWorker({ board, run }: Attempt, baseTip: string): GateOutcome | undefined {
  for (const other of readLive(readBoard(board)).filter(({ base }) => base === run.base)) {
    const note = moveNote(board, other.item);
    const [from, to] = note.read()?.split(" ") ?? [];
    if (!from || !to) continue;
    if (!isAncestor(run.repository, to, baseTip)) {
      undoHalfFastForward(run.repository, { branch: run.base, from, to });
      note.remove();
    } else if (other.item === run.item && commitOf(run.repository, `${to}^2`) === run.commit)
      return landedOutcome(run, to);
  }
  return undefined;
}

function mergeMessage(run: Run, { id, title, reviewer }: BoardItem): string {
  const reviewedBy = finalGates(run).some(isReview) && (run.settings.review ? "review.command" : reviewer);
  const trailers = [`${ITEM_TRAILER}: ${id}`, reviewedBy && `Reviewed-by: ${reviewedBy}`];
  return `Merge item ${id}: ${title.replace(/\p{Cc}/gu, " ")}\n\n${trailers.filter(Boolean).join("\n")}`;
}

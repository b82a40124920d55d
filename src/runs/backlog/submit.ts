import type { Caller } from "../../core/caller";
import { type InputOf, operation } from "../../core/operation";
import { type SubmitResult, submitForReview } from "../../core/operations/submit";
import { hasLiveRun } from "../../core/rules/run-rules";
import { runRefused } from "../../errors";
import { tipOf } from "../../git/branches";
import { resolveCommit } from "../../git/git";
import { readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { previewRun } from "../engine/catch-up";
import { currentStep } from "../engine/position";
import { type HandInResult, handIn } from "../operations/hand-in";
import { describeNextStep } from "../operations/next";
import { isImplement } from "../steps/step-types";

/** Hands work on: to its reviewer, or at a run's implement step to the run. */
export const submitItem = operation(submitForReview.fields, (board, input, caller): SubmitResult | HandInResult => {
  const item = readItem(readBoard(board), input.id);
  return hasLiveRun(item) ? handInWork(board, item, input, caller) : submitForReview(board, input, caller);
});

function handInWork(
  board: Board,
  item: BoardItem,
  input: InputOf<typeof submitForReview>,
  caller: Caller,
): HandInResult {
  const { id, by, note, body, commit, force } = input;
  if (force) throw runRefused(`Item ${id} has a live run, whose steps cannot be forced.`);
  const { current } = previewRun(board, id);
  const { run } = current;
  if (!isImplement(currentStep(run)) || run.status !== "agent") {
    const next = describeNextStep(board, current);
    throw runRefused(
      `The run of item ${id} is not at its implement step, so there is nothing to submit.`,
      { next },
      next.message,
    );
  }

  const { worktree, branch } = run;
  if (commit && resolveCommit(worktree, commit) !== tipOf(worktree, branch))
    throw runRefused(`A run judges the tip of its branch, ${branch}, and ${commit} is another commit.`);
  const summary = [note, body].filter(Boolean).join("\n\n") || item.title;
  return handIn(board, { id, by, output: { summary } }, caller);
}

import fs from "node:fs";
import path from "node:path";
import { isAncestor } from "../../git/branches";
import { mergeInto } from "../../git/merges";
import { checkOutSubmodules } from "../../git/submodules";
import { WORKTREES } from "../../git/worktrees";
import type { CheckCommand, Run, Step } from "../../store/runs/run-format";
import type { GateOutcome } from "../engine/events";
import { currentStep } from "../engine/position";
import { conflictOutcome } from "../landing/outcomes";
import { isTestFile } from "../steps/edit-rules";
import { configChanged } from "../steps/evidence";
import type { Attempt } from "./attempt";
import { type FailedTrial, flakyOutcome, runUntilFailure, setupCommands, tryOnBase } from "./triage";

/** Runs a check's commands in order, in the task's checkout. Only their exit codes count. */
export async function runCheck(attempt: Attempt): Promise<GateOutcome> {
  const merged = attempt.run.mergesBase && mergeBase(attempt);
  return merged || attempt.inUndisturbedCheckout(() => check(attempt));
}

export function checksOf({ settings }: Run, { checks = "default" }: Step): CheckCommand[] {
  return settings.checks[checks] as CheckCommand[];
}

async function check(attempt: Attempt): Promise<GateOutcome> {
  const { run, branch } = attempt;
  const { fork, changesConfig } = branch.workUpTo(run.commit);
  // The hand-in refuses a changed config too, but a commit may have been made since.
  if (changesConfig) return { result: "failed", reason: configChanged(run) };

  const commands = checksOf(run, currentStep(run));
  let trial = await runUntilFailure(attempt, run.worktree, commands);
  if (trial && holdsOtherWorktrees(run)) {
    // A runner such as `node --test` also collects the tests in .worktrees, which are other tasks'.
    const again = await attempt.inFreshCheckout(run.commit, (folder) =>
      runUntilFailure(attempt, folder, [...setupCommands(run), ...commands]),
    );
    if (!again) trial = undefined;
  }
  if (trial) return attempt.disturbance() ?? (trial.isFlaky ? flakyOutcome(trial) : blame(attempt, trial));

  const namesTests = Object.values(run.outputs).some(
    ({ testsAdded }) => Array.isArray(testsAdded) && testsAdded.length > 0,
  );
  const changesTests = namesTests || branch.files(fork, run.commit).some(isTestFile);
  return {
    result: "passed",
    reason: `${commands.map(({ name }) => name).join(", ")} passed.`,
    facts: { fork, changesTests },
  };
}

/** Finds out whether a failure is the base's or the task's. */
async function blame(attempt: Attempt, trial: FailedTrial): Promise<GateOutcome> {
  const { run, branch } = attempt;
  const { failure } = trial;
  const failed = `The check ${failure.name} ${failure.how}.`;
  const baseTip = branch.baseTip();
  if (!baseTip) return { result: "stuck", reason: `${failed} The base branch ${run.base} is gone.`, failure };

  const { outcome, finding } = await tryOnBase(attempt, trial, baseTip);
  const hints = [
    !isAncestor(run.repository, baseTip, run.commit) &&
      `The branch is behind ${run.base}; if merging that in is the whole cure, hand in the merge.`,
    holdsOtherWorktrees(run) && `This checkout holds other tasks in ${WORKTREES}, whose tests a runner may collect.`,
  ];
  return outcome ?? { result: "failed", reason: [failed, finding, ...hints].filter(Boolean).join(" "), failure };
}

/** Brings in what has cured the base. `undefined` if the branch has it all already. */
function mergeBase(attempt: Attempt): GateOutcome | undefined {
  const { run, branch } = attempt;
  const baseTip = branch.baseTip();
  if (!baseTip || typeof branch.checkout() === "string") return undefined;

  const failure = mergeInto(run.worktree, baseTip, `Merge branch '${run.base}'`);
  if (failure?.conflicts.length) return conflictOutcome(run, baseTip, failure.conflicts);
  if (failure) return { result: "stuck", reason: `${run.base} cannot be merged in ${run.worktree}. ${failure.reason}` };

  const tip = branch.movedFrom(run.commit);
  if (tip) checkOutSubmodules(run.worktree, [run.repository]);
  return tip ? { result: "merged", tip, reason: `${run.base} was merged in.` } : undefined;
}

function holdsOtherWorktrees({ worktree }: Run): boolean {
  const folder = path.join(worktree, WORKTREES);
  return fs.existsSync(folder) && fs.readdirSync(folder).some((name) => name !== ".gitignore");
}

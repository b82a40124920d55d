import fs from "node:fs";
import path from "node:path";
import { someOf } from "../../core/counted";
import { shellWord } from "../../core/shell-word";
import { isAncestor, subjectsBetween } from "../../git/branches";
import type { Obstacle } from "../../git/fast-forward";
import { shortCommit } from "../../git/git";
import { ignoredFiles } from "../../git/worktrees";
import type { Run } from "../../store/runs/run-format";
import type { GateOutcome } from "../engine/events";
import type { Attempt } from "../gates/attempt";
import { outputOf } from "../gates/logs";
import type { FailedTrial } from "../gates/triage";
import { bulleted } from "../wording";

// How a landing can end, in the words that the agent or the person gets.

const MOST_SUBJECTS = 20;

export function landedOutcome({ base }: Run, commit: string): GateOutcome {
  return { result: "passed", reason: `landed on ${base} as ${shortCommit(commit)}.`, facts: { landed: commit } };
}

export function obstructedOutcome({ base }: Run, { folder, files, reason }: Obstacle): GateOutcome {
  const cause = files.length > 0 ? `local changes are in the way: ${someOf(files)}.` : `git refuses: ${reason}`;
  const obstacle = { folder, files: files.slice(0, 100) };
  return { result: "obstructed", obstacle, reason: `The work is ready to land on ${base}, but in ${folder}, ${cause}` };
}

export function conflictOutcome(run: Run, baseTip: string, files: string[]): GateOutcome {
  return {
    result: "clashed",
    reason: `The work conflicts with ${run.base} in ${someOf(files)}.`,
    detail: `${mergeAdvice(run)} Resolve the conflicts, commit, and hand in again.${landedMeanwhile(run, baseTip)}`,
  };
}

export function failedMergeOutcome(
  attempt: Attempt,
  trial: FailedTrial,
  baseTip: string,
  where: string,
  finding: string,
): GateOutcome {
  const { run } = attempt;
  const { failure } = trial;
  const isBehind = !isAncestor(run.repository, baseTip, run.commit);
  const left = filesLeftBehind(attempt, trial);
  const detail = [
    isBehind && `${mergeAdvice(run)} Make the check pass, commit, and hand in again.${landedMeanwhile(run, baseTip)}`,
    left.length > 0 &&
      `Git ignores these files of your worktree, so they were not there. If the code needs one, commit it with \`git add --force\`: ${someOf(left)}.`,
  ];
  const reason = `The check ${failure.name} ${failure.how} ${where}. ${finding}`;
  return { result: "clashed", reason, detail: detail.filter(Boolean).join("\n\n") || undefined, failure };
}

/** Ignored files that the task's check saw and the fresh checkout lacks. Those that the log mentions come first. */
function filesLeftBehind({ board, run, branch }: Attempt, { folder, failure }: FailedTrial): string[] {
  const files = ignoredFiles(run.worktree, branch.paths).filter((file) => !fs.existsSync(path.join(folder, file)));
  const log = outputOf(board, run.item, failure.log);
  const rank = (file: string): number => file.split("/").length + (log.includes(path.parse(file).name) ? 0 : 100);
  return files.sort((a, b) => rank(a) - rank(b));
}

function mergeAdvice({ base }: Run): string {
  return `In your worktree, run \`git merge ${shellWord(base)}\`.`;
}

function landedMeanwhile({ repository, base, commit }: Run, baseTip: string): string {
  const subjects = subjectsBetween(repository, commit, baseTip, MOST_SUBJECTS);
  return subjects.length > 0 ? `\n\nNew on ${base}:\n${bulleted(subjects)}` : "";
}

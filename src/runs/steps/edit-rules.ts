import path from "node:path";
import { isMatch } from "picomatch";
import { CONFIG_FILE } from "../../core/rules/flows";
import { WORKTREES } from "../../git/worktrees";
import { isInside } from "../../store/locate/checkout";
import type { Run } from "../../store/runs/run-format";
import { currentStep } from "../engine/position";
import { traitsOf } from "./step-types";

// Which files a step may change: one rule for the hand-in's evidence, the instructions and the hooks. All pure.

const ANY = ["**"];
const TESTS = [
  "**/{test,tests,__tests__,spec,specs,e2e,testdata,fixtures}/**",
  "**/{*.test,*.spec,*_test,*_spec,test_*,test-*,test,tests,*Test,*Tests}.*",
];

/** Globs for the files that the current step may change. The config is never among them. */
function allowedFiles(run: Run): string[] {
  const step = currentStep(run);
  if (step.reproduce) return TESTS;
  return { none: [], any: ANY, "fix-scope": run.settings.fix?.scope ?? ANY }[traitsOf(step).mayChange];
}

export function isTestFile(file: string): boolean {
  return isMatch(file, TESTS, { dot: true });
}

export function allowedFilesInWords(run: Run): string {
  const globs = allowedFiles(run);
  if (globs === ANY) return `any file but ${CONFIG_FILE}`;
  if (globs === TESTS) return "only tests (files in a test folder, or named like a test)";
  return globs.length === 0 ? "no file" : `only ${globs.join(", ")}`;
}

/** `file` is relative to the checkout, with `/`. */
export function mayChange(run: Run, file: string): boolean {
  const globs = allowedFiles(run);
  if (file === CONFIG_FILE || globs.length === 0) return false;
  return globs === ANY || isMatch(file, globs, { dot: true });
}

/** The run's worktree, or that of its fix, if it holds this absolute path. */
export function worktreeHolding({ fix, worktree }: Run, file: string): string | undefined {
  const holds = (folder?: string): boolean =>
    folder !== undefined && isInside(folder, file) && !isInside(path.join(folder, WORKTREES), file);
  return [fix?.worktree, worktree].find(holds);
}

/** Why this absolute path may not be edited now, if the run has a reason. It has none outside its worktrees. */
export function editObjection(run: Run, file: string): string | undefined {
  const folder = worktreeHolding(run, file);
  if (folder === undefined) return undefined;
  const name = path.relative(folder, file).replaceAll(path.sep, "/");
  const see = `See \`board run next ${run.item}\`.`;
  if (run.status !== "agent")
    return `The run of item ${run.item} is ${run.status}, so its code must stay as it is. ${see}`;
  if (run.fix && folder !== run.fix.worktree)
    return `The fix is made in ${run.fix.worktree}, not in the task's files. ${see}`;
  if (mayChange(run, name)) return undefined;
  return `The step ${currentStep(run).id} of item ${run.item} may change ${allowedFilesInWords(run)}, so not ${name}. ${see}`;
}

import fs from "node:fs";
import path from "node:path";
import { isAncestor, tipOf } from "../../git/branches";
import { NO_PROJECT_CODE } from "../../git/git";
import { ensureWorktree } from "../../git/worktrees";
import { bestEffort } from "../../store/disk/disk";
import { isInside } from "../../store/locate/checkout";
import { localRunFile } from "../../store/runs/run-files";
import type { CheckCommand, Fix } from "../../store/runs/run-format";
import { DEFAULT_TIMEOUT_SEC } from "../config/config-schema";
import type { GateOutcome } from "../engine/events";
import { currentStep } from "../engine/position";
import { configChanged } from "../steps/evidence";
import type { Attempt, Failure } from "./attempt";

export const SETUP_TIMEOUT_SEC = 2 * DEFAULT_TIMEOUT_SEC;
const SCRATCH_PREFIX = "board-base-";

/** Runs a check's commands in order. Only their exit codes count. */
export async function runCheck(attempt: Attempt): Promise<GateOutcome> {
  const { run, code } = attempt;
  const fork = code.fork(run.commit);
  // A commit made after the hand-in has not been through its evidence.
  if (code.changesConfig(fork, run.commit)) return { result: "failed", reason: configChanged(run) };
  const commands = run.settings.checks[currentStep(run).checks ?? "default"] as CheckCommand[];
  for (const [index, command] of commands.entries()) {
    const failure = await attempt.execute(command);
    if (failure) return attempt.disturbance() ?? triage(attempt, commands.slice(0, index), command, failure);
  }
  return { result: "passed", fork, reason: `${commands.map(({ name }) => name).join(", ")} passed.` };
}

/** Finds out whose fault a failure is: the base's, nobody's, or the task's. */
async function triage(
  attempt: Attempt,
  earlier: CheckCommand[],
  command: CheckCommand,
  failure: Failure,
): Promise<GateOutcome> {
  const { repository, base } = attempt.run;
  const failed = `The check ${command.name} ${failure.how} (log: ${failure.log}).`;
  const start = tipOf(repository, base);
  if (!start) return { result: "stuck", reason: `${failed} The base branch ${base} is gone.` };
  const { unprepared, onBase } = await inFreshCheckout(attempt, async (cwd) => {
    const unprepared = (await checkOut(attempt, cwd, start)) ?? (await setUp(attempt, cwd, base));
    if (unprepared) return { unprepared };
    const onBase = (one: CheckCommand): Promise<Failure | undefined> =>
      attempt.execute({ ...one, name: `${one.name}, on ${base}`, cwd });
    // These may build what the failed one needs.
    for (const one of earlier) await onBase(one);
    return { onBase: await onBase(command) };
  });
  if (onBase) {
    const reason = `${failed} It fails on ${base} too (log: ${onBase.log}).`;
    const detail = `On the task's branch:\n${failure.tail}\n\nOn ${base}:\n${onBase.tail}`;
    return { result: "base-failed", reason, detail, fix: await prepareFix(attempt, start) };
  }
  const detail = failure.tail;
  if (!(await attempt.execute({ ...command, name: `${command.name}, again` })))
    return { result: "stuck", reason: `${failed} It then passed on the same commit, so it is flaky.`, detail };
  const onTheBase = unprepared
    ? `It could not be tried on ${base}, where the set-up failed (log: ${unprepared.log}).`
    : `It passes on ${base}.`;
  const behind = isAncestor(repository, start, attempt.run.commit)
    ? ""
    : ` The branch is behind ${base}; if merging that in is the whole cure, hand in an empty filesChanged.`;
  return { result: "failed", reason: `${failed} ${onTheBase}${behind}`, detail };
}

/** Outside the repository, so that nothing in it finds the parent's node_modules. */
async function inFreshCheckout<T>(attempt: Attempt, use: (folder: string) => Promise<T>): Promise<T> {
  const { repository, item } = attempt.run;
  const remove = (folder: string): Promise<void> =>
    fs.promises.rm(folder, { recursive: true, force: true }).catch(() => {});
  const note = localRunFile(attempt.board, item, "base-checkout");
  const leftByADeadWorker = note.read();
  if (leftByADeadWorker && path.basename(leftByADeadWorker).startsWith(SCRATCH_PREFIX)) await remove(leftByADeadWorker);
  const temporary = bestEffort(() => fs.realpathSync(process.getBuiltinModule("node:os").tmpdir())) ?? repository;
  const folder = fs.mkdtempSync(
    path.join(isInside(repository, temporary) ? path.dirname(repository) : temporary, SCRATCH_PREFIX),
  );
  note.replace(folder);
  try {
    return await use(folder);
  } finally {
    await remove(folder);
  }
}

/** A clone and not a worktree, which would write under .git, where a sandbox forbids it. */
function checkOut(attempt: Attempt, cwd: string, commit: string): Promise<Failure | undefined> {
  const git = `git ${NO_PROJECT_CODE.join(" ")}`;
  const source = process.platform === "win32" ? '"%WARLOCK_MAIN_CHECKOUT%"' : '"$WARLOCK_MAIN_CHECKOUT"';
  const run = `${git} clone --quiet --shared --no-checkout ${source} . && ${git} checkout --quiet --detach ${commit}`;
  return attempt.execute({ name: `checkout of ${attempt.run.base}`, run, timeoutSec: SETUP_TIMEOUT_SEC, cwd });
}

async function setUp(attempt: Attempt, cwd: string, branch: string): Promise<Failure | undefined> {
  for (const run of attempt.run.settings.setup) {
    const failure = await attempt.execute({ name: `setup, on ${branch}`, run, timeoutSec: SETUP_TIMEOUT_SEC, cwd });
    if (failure) return failure;
  }
  return undefined;
}

async function prepareFix(attempt: Attempt, start: string): Promise<Fix | undefined> {
  const { repository, item, counts, settings } = attempt.run;
  if (counts.fixes >= settings.limits.fixes) return undefined;
  for (let number = 1; ; number++) {
    const name = `${item}-fix-${number}`;
    const branch = `board/${name}`;
    // One that is still at the base holds no work: a worker died before it could report it.
    if ((tipOf(repository, branch) ?? start) !== start) continue;
    const worktree = ensureWorktree(repository, name, branch, start);
    await setUp(attempt, worktree, branch);
    return { branch, worktree, start };
  }
}

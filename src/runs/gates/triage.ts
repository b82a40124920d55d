import { tipOf } from "../../git/branches";
import { checkOutSubmodules } from "../../git/submodules";
import { ensureWorktree, worktreeFolder } from "../../git/worktrees";
import { readBoard } from "../../store/journal/snapshot";
import { readLive } from "../../store/runs/run-files";
import type { CheckCommand, Failure, Fix, Run } from "../../store/runs/run-format";
import { DEFAULT_TIMEOUT_SEC } from "../config/config-schema";
import type { GateOutcome } from "../engine/events";
import { repairsBase } from "../engine/position";
import { TaskBranch } from "../task-branch";
import type { Attempt } from "./attempt";

// Whose fault a failing command is: nobody's, the base's or the task's.

export const SETUP_TIMEOUT_SEC = 2 * DEFAULT_TIMEOUT_SEC;

type GateCommand = CheckCommand & { isSetup?: true };

/** A command that failed even when it ran alone, or that failed alone and then passed. */
export interface FailedTrial {
  failure: Failure;
  isFlaky: boolean;
  folder: string;
  command: GateCommand;
  /** The commands that ran before it, which may build what it needs. */
  earlier: GateCommand[];
}

export function setupCommands({ settings }: Run): GateCommand[] {
  return settings.setup.map((run) => ({ name: "setup", run, timeoutSec: SETUP_TIMEOUT_SEC, isSetup: true }));
}

/** Runs commands in order. One that fails is repeated alone, since another run's check may have held its port. */
export async function runUntilFailure(
  attempt: Attempt,
  folder: string,
  commands: GateCommand[],
): Promise<FailedTrial | undefined> {
  for (const [index, command] of commands.entries()) {
    const first = await attempt.turns.share(() => attempt.execute({ ...command, cwd: folder }));
    if (!first.result) continue;

    await attempt.turns.takeAlone("commands");
    const again = await attempt.execute({ ...command, name: `${command.name}, again`, cwd: folder });
    // A setup that fails once, as on a lost connection, says nothing about the code.
    if (!again && (!first.wasAlone || command.isSetup)) continue;
    const failure = { ...(again ?? first.result), name: command.name };
    return { failure, isFlaky: !again, folder, command, earlier: commands.slice(0, index) };
  }
  return undefined;
}

export function flakyOutcome({ failure }: FailedTrial): GateOutcome {
  const reason = `The check ${failure.name} ${failure.how}. It then passed on the same commit, so it is flaky.`;
  return { result: "stuck", reason, failure };
}

/** Tries a failed command on a fresh checkout of the base. There is an `outcome` if the task is not to blame. */
export async function tryOnBase(
  attempt: Attempt,
  { command, earlier, failure }: FailedTrial,
  baseTip: string,
): Promise<{ finding: string; outcome?: GateOutcome }> {
  const { run } = attempt;
  const { base, settings } = run;
  const { setupFailure, checkFailure } = await attempt.inFreshCheckout(baseTip, async (cwd) => {
    const execute = (one: GateCommand): Promise<Failure | undefined> =>
      attempt.execute({ ...one, name: `${one.name}, on ${base}`, cwd });
    for (const one of setupCommands(run)) {
      const setupFailure = await execute(one);
      if (setupFailure) return { setupFailure };
    }
    if (command.isSetup) return {};
    for (const one of earlier.filter(({ isSetup }) => !isSetup)) await execute(one);
    return { checkFailure: await execute(command) };
  });

  if (setupFailure && !command.isSetup) return { finding: `It could not be tried on ${base}, where \`setup\` fails.` };
  const baseLog = (setupFailure ?? checkFailure)?.log;
  if (!baseLog) return { finding: `It passes on ${base}.` };

  const hint = settings.setup.length === 0 ? ", in a fresh checkout for which the config has no `setup`" : "";
  const finding = `It fails on ${base} too${hint}.`;
  const both = { reason: `The check ${failure.name} ${failure.how}. ${finding}`, failure: { ...failure, baseLog } };
  // No commit mends a missing tool or a lost network.
  if (command.isSetup) return { finding, outcome: { result: "stuck", ...both } };

  const waitsFor = runThatRepairs(attempt, command.name);
  const fix =
    waitsFor === undefined
      ? (keptFixFor(attempt, command.name, baseTip) ?? (await prepareFix(attempt, baseTip)))
      : undefined;
  const baseFailure = { check: command.name, commit: baseTip, waitsFor };
  return { finding, outcome: { result: "base-failed", ...both, baseFailure, fix } };
}

/**
 * The item whose run is fixing this check on the base already. We hold `takeAlone("commands")` until our result is
 * recorded, so two runs cannot both start a fix.
 */
function runThatRepairs({ board, run }: Attempt, check: string): number | undefined {
  const isSameFailure = (other: Run): boolean =>
    other.base === run.base && ((other.baseFailure ?? other.keptFix)?.check ?? check) === check;
  return readLive(readBoard(board)).find(
    (other) => other.item !== run.item && repairsBase(other) && isSameFailure(other),
  )?.item;
}

/** The fix that this run has made already, unless the base has since changed one of its files. */
function keptFixFor({ board, run }: Attempt, check: string, baseTip: string): Fix | undefined {
  const { fix, check: fixed = check } = run.keptFix ?? {};
  if (!fix?.commit || fixed !== check) return undefined;

  const branch = new TaskBranch(board, run);
  const changedOnBase = new Set(branch.files(fix.start, baseTip));
  return branch.files(fix.start, fix.commit).some((file) => changedOnBase.has(file)) ? undefined : fix;
}

async function prepareFix(attempt: Attempt, start: string): Promise<Fix | undefined> {
  const { repository, item, counts, settings } = attempt.run;
  if (counts.fixes >= settings.limits.fixes) return undefined;

  for (let number = 1; ; number++) {
    const name = `${item}-fix-${number}`;
    const branch = `board/${name}`;
    // A branch that is still at the base holds no work, and can be used: a worker died before it could report it.
    if ((tipOf(repository, branch) ?? start) !== start) continue;

    const worktree = worktreeFolder(repository, name);
    ensureWorktree(repository, worktree, branch, start);
    checkOutSubmodules(worktree, [repository]);
    for (const command of setupCommands(attempt.run)) await attempt.execute({ ...command, cwd: worktree });
    return { branch, worktree, start };
  }
}

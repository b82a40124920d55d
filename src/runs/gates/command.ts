import { environmentOfAnyCheckout } from "../../git/git";
import { runShellCommand } from "../../process/shell-command";
import type { LocalFile } from "../../store/local/local-files";
import type { Run } from "../../store/runs/run-format";

export interface Command {
  /** Shell text from the config. Nothing else ever goes into it. */
  run: string;
  timeoutSec: number;
  cwd: string;
  log: LocalFile;
  input?: LocalFile;
  /** Takes stdout, which otherwise goes to the log. */
  output?: LocalFile;
  /** Ends the command early. */
  signal?: AbortSignal;
}

/** Runs one of the project's commands, for an item's run if there is one. Resolves to how it failed, if it did. */
export function runCommand(
  { item, repository }: Pick<Run, "repository"> & { item?: number },
  command: Command,
): Promise<string | undefined> {
  // A check is nobody's turn: if the project's tests use `board`, they must not act as the agent that handed in.
  const { WARLOCK_AGENT, WARLOCK_BATCH, WARLOCK_WORK_GATES, ...inherited } = environmentOfAnyCheckout();
  const ours = { WARLOCK_ITEM: item?.toString(), WARLOCK_MAIN_CHECKOUT: repository, WARLOCK_WORKTREE: command.cwd };
  return runShellCommand({ ...command, env: { ...inherited, ...ours }, input: command.input?.read() });
}

import { BOARD_DIRECTORY } from "../../store/locate/layout";
import { RUNS } from "../../store/runs/run-events";
import type { Run } from "../../store/runs/run-format";
import { shellWord } from "../shell-word";

interface PersonsMove {
  reason: string;
  command: string;
  /** Where a fix of the base lies, which is not where the task does. */
  branch?: string;
  checkout?: string;
}

/** Why a run waits for a person, and the command that settles it. */
export function personsMoveOn(run: Run): PersonsMove | undefined {
  const { item, pause, fix } = run;
  if (!pause || pause.kind === "base-fix") return undefined;

  const reason = reasonWithLog(run);
  if (pause.obstacle?.files.length)
    return { reason: `${reason} Commit, stash or move them first.`, command: `board run next ${item}` };
  const commands: Record<typeof pause.kind, string> = {
    question: `board run answer ${item} "<answer>"`,
    approval: `board run approve ${item}`,
    "no-change": `board run approve ${item}`,
    "fix-merge": `git merge ${shellWord(fix?.branch ?? "")}; board run next ${item}`,
    checkout: `board run retry ${item}`,
    blocked: `board run retry ${item}`,
  };
  return { reason, command: commands[pause.kind], ...(fix && { branch: fix.branch, checkout: fix.worktree }) };
}

/** The reason of a pause, with where to look. The log's path is from the project, so it stays true after a move. */
export function reasonWithLog({ item, base, pause, failure, fix }: Run): string {
  const reason = pause?.reason ?? "";
  if (pause?.kind === "fix-merge" && fix)
    return `${reason} (see it with \`git diff ${shellWord(`${base}...${fix.branch}`)}\`)`;
  const log = pause?.kind === "blocked" && failure && `${BOARD_DIRECTORY}/${RUNS}/${item}/.local/${failure.log}`;
  return log ? `${reason} (log of ${failure.name}: ${log})` : reason;
}

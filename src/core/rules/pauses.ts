import type { Run } from "../../store/runs/run-format";
import { shellWord } from "../shell-word";

/** Why a run waits for a person, and the command that settles it. */
export function personsMoveOn({ item, pause, fix }: Run): { reason: string; command: string } | undefined {
  if (!pause || pause.kind === "base-fix") return undefined;
  const commands: Record<typeof pause.kind, string> = {
    question: `board run answer ${item} "<answer>"`,
    approval: `board run approve ${item}`,
    "no-change": `board run approve ${item}`,
    "fix-merge": `git merge ${shellWord(fix?.branch ?? "")}; board run next ${item}`,
    checkout: `board run retry ${item}`,
    blocked: `board run retry ${item}`,
  };
  return { reason: pause.reason, command: commands[pause.kind] };
}

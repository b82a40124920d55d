import type { Pause, Run } from "../../store/runs/run-format";

/** Why a run waits for a person, and the command that settles it. */
export function personsMoveOn({ item, pause }: Run): { reason: string; command: string } | undefined {
  if (!pause) return undefined;
  const commands: Record<Pause["kind"], string> = {
    question: `board run answer ${item} "<answer>"`,
    approval: `board run approve ${item}`,
    "no-change": `board run approve ${item}`,
    "fix-merge": `board run next ${item}`,
    blocked: `board run retry ${item}`,
  };
  return { reason: pause.reason, command: commands[pause.kind] };
}

import { shellWord } from "../core/shell-word";
import { shortCommit } from "../git/git";
import type { Run } from "../store/runs/run-format";
import { currentStep, needsWorker } from "./engine/position";

/** Where the run stands, and what to type next. */
export function statusMessage(run: Run): string {
  const { item, ask } = run;
  const step = currentStep(run);
  switch (run.status) {
    case "agent":
      return `Do the step ${step.id} in ${(run.fix ?? run).worktree}, then hand it in with \`board run done ${item} --output '<json>'\`.`;
    case "running_gate": {
      const doing = needsWorker(run)
        ? `The board runs ${step.id} on`
        : `${ask?.to ?? "The reviewer"} is asked to review`;
      return `${doing} commit ${shortCommit(run.commit)}. Do not edit or commit. Run \`board run wait ${item}\`.`;
    }
    case "waiting":
    case "blocked":
      return `${run.pause?.reason}\n${personsMove(run)} An agent shows this to its user and ends its turn; afterwards it runs \`board run next ${item}\`.`;
    case "reset":
      return `The run was reset; the branch ${run.branch} and its files are kept. Start another with \`board run start ${item}\`.`;
    default:
      return `The run is ${run.status}, and nothing is left to do. \`board log ${item}\` shows what happened.`;
  }
}

function personsMove({ item, pause, base }: Run): string {
  const reject = `\`board run reject ${item} "<why>"\``;
  if (pause?.kind === "question") return `A person answers with \`board run answer ${item} "<answer>"\`.`;
  if (pause?.kind === "fix-merge")
    return `A person merges it into the local ${base} and runs \`board run next ${item}\`, or runs ${reject}.`;
  if (pause?.kind !== "blocked") return `A person runs \`board run approve ${item}\` or ${reject}.`;
  return `A person clears the cause and runs \`board run retry ${item}\`, or ends the run with \`board run reset ${item}\`.`;
}

/** By commits alone, so that it still shows the change once the branch is merged. */
export function diffCommand({ fork, commit, base }: Run): string {
  return fork ? `git diff ${fork} ${commit}` : `git diff ${shellWord(base)}...${commit}`;
}

export function listFiles(files: string[]): string {
  const more = files.length > 20 ? ` and ${files.length - 20} more` : "";
  return files.slice(0, 20).join(", ") + more;
}

export function bulleted(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

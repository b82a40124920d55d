import { abridged } from "../core/counted";
import { reasonWithLog } from "../core/rules/pauses";
import { HUMAN } from "../core/rules/states";
import { shellWord } from "../core/shell-word";
import { shortCommit } from "../git/git";
import type { PauseKind } from "../store/runs/item-run-format";
import type { Run } from "../store/runs/run-format";
import { currentStep, MOST_LOST_ATTEMPTS, needsWorker } from "./engine/position";
import { isDelivery, isImplement } from "./steps/step-types";

const SUMMARY_CHARACTERS = 20_000;
export const NO_TEST_CHANGED = "No test was added or changed.";

/** Where the run stands, and what to type next. */
export function statusMessage(run: Run, endsTurn = false): string {
  const { item, ask } = run;
  const step = currentStep(run);
  switch (run.status) {
    case "agent":
      return `Do the step ${step.id} in ${(run.fix ?? run).worktree}, then hand it in with \`board run done ${item} --output '<json>'\`.`;
    case "running_gate": {
      const doing = needsWorker(run)
        ? `The board ${isDelivery(step) ? "checks and lands" : `runs ${step.id} on`}`
        : `${ask?.to ?? "The reviewer"} is asked to review`;
      const wait = leaveToPerson(run) ?? `Run \`board run wait ${item}\`.`;
      const then = endsTurn ? "End your turn: you will be started again." : wait;
      return `${doing} commit ${shortCommit(run.commit)}. Do not edit or commit. ${then}`;
    }
    case "waiting":
    case "blocked":
      return run.pause?.kind === "base-fix"
        ? pauseInWords(run)
        : `${pauseInWords(run)} An agent shows this to its user and ends its turn; afterwards it runs \`board run next ${item}\`.`;
    case "reset":
      return `The run was reset; the branch ${run.branch} and its files are kept. Start another with \`board run start ${item}\`.`;
    default:
      return `The run is ${run.status}${run.landed ? `: ${run.base} has the work as ${shortCommit(run.landed)}` : ", and nothing is left to do"}. \`board log ${item}\` shows what happened.`;
  }
}

/** What an agent does instead of waiting, if the review is the person's, who may not know of it. */
export function leaveToPerson({ item, ask }: Run): string | undefined {
  if (ask?.to !== HUMAN) return undefined;
  return `Tell your user that item ${item} awaits their verdict, and end your turn. Afterwards run \`board run wait ${item}\`.`;
}

/** Why the run has stopped, and what ends that. */
export function pauseInWords(run: Run): string {
  const { item, pause, base, fix, counts } = run;
  const command = (words: string, text = ""): string => `\`board run ${words} ${item}${text && ` "<${text}>"`}\``;
  const decide = `A person runs ${command("approve")} or ${command("reject", "why")}.`;
  const longerWait = `A sandbox ends the worker with the command that started it, so after the retry keep one wait running until the gate ends: \`board run wait ${item} --timeout 3600\`. `;
  const ways: Record<PauseKind, string> = {
    question: `A person answers with ${command("answer", "answer")}.`,
    approval: decide,
    "no-change": decide,
    "fix-merge": `A person merges it into the local ${base} (\`git merge ${shellWord(fix?.branch ?? "")}\`) and runs ${command("next")}, or runs ${command("reject", "why")}.`,
    blocked: `${counts.lost >= MOST_LOST_ATTEMPTS ? longerWait : ""}A person clears the cause and runs ${command("retry")}, or ends the run with ${command("reset")}.`,
    checkout: pause?.obstacle?.files.length
      ? `A person commits, stashes or moves those files. The run then goes on, under \`board work\` or at ${command("next")}.`
      : `A person finishes what is in the way, and runs ${command("retry")}.`,
    "base-fix": "The run goes on by itself once that fix is merged, and its agent then gets a message.",
  };
  return `${reasonWithLog(run)}\n${ways[pause?.kind ?? "blocked"]}`;
}

/** Where a reviewer finds the change. The commands name commits alone, so they still work once the branch is merged. */
export function changeToReview(run: Run): string {
  const { branch, commit, worktree, fork, base, judged, changesTests, outputs } = run;
  const summary = String(outputs[run.steps.slice(0, run.index).findLast(isImplement)?.id ?? ""]?.summary ?? "");
  const diff = fork ? `git diff ${fork} ${commit}` : `git diff ${shellWord(base)}...${commit}`;
  const isLaterRound = judged !== undefined && judged.commit !== commit;
  return [
    `The checks passed on the branch ${branch} at commit ${commit}, checked out in ${worktree}. See the change with:`,
    `    ${diff}`,
    isLaterRound && `What changed since the last verdict:\n\n    git diff ${judged.commit} ${commit}`,
    isLaterRound &&
      judged.fork !== fork &&
      `That includes what came in from ${base}. The branch's own commits, with how each conflict was resolved:\n\n    git log --patch --remerge-diff ${commit} --not ${judged.commit} ${fork}`,
    changesTests === false &&
      [
        NO_TEST_CHANGED,
        ...Object.values(outputs).flatMap(({ testsReason }) => (testsReason ? `The reason given: ${testsReason}` : [])),
      ].join(" "),
    summary && `Its author says:\n\n${abridged(summary, SUMMARY_CHARACTERS).replace(/^/gm, "> ")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Short enough for a subject. */
export function firstLine(text: string): string {
  return [...(text.split("\n", 1)[0] as string)].slice(0, 200).join("");
}

export function bulleted(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

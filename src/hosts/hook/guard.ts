import path from "node:path";
import { messageOf } from "../../errors";
import { tryGit } from "../../git/git";
import { CONFIG_FILE } from "../../runs/engine/position";
import { recordRunEvent } from "../../runs/operations/hand-in";
import { nextStep } from "../../runs/operations/next";
import { type RunView, readLiveRuns } from "../../runs/operations/view";
import { editObjection, worktreeHolding } from "../../runs/steps/edit-rules";
import { isInside } from "../../store/locate/checkout";
import { BOARD_DIRECTORY } from "../../store/locate/locate";
import type { Hook } from "./answer";
import { type Intent, intentsOf } from "./intents";
import { ownRuns, realPlace } from "./own-runs";

interface Denial {
  run: RunView;
  reason: string;
}

/** Why the tool call must not be made, if a live run has a reason. The reason is kept in that run's events. */
export function objectionToTool(hook: Hook): string | undefined {
  const { board, agent, event } = hook;
  let live: RunView[] | undefined;
  for (const intent of intentsOf(event)) {
    live ??= readLiveRuns(board);
    const runs = ownRuns(hook, live, "file" in intent ? [intent.file] : [intent.cwd]);
    const denial = judge(hook, intent, runs);
    if (!denial) continue;
    try {
      // Without the command line, which may hold a secret.
      recordRunEvent(board, denial.run.item, { kind: "denied", by: agent, summary: `was denied: ${denial.reason}` });
    } catch (error) {
      return `${denial.reason} (This denial could not be recorded: ${messageOf(error)})`;
    }
    return denial.reason;
  }
  return undefined;
}

function judge(hook: Hook, intent: Intent, runs: RunView[]): Denial | undefined {
  const here = runs.filter((run) => worktreeHolding(run, realPlace(intent.cwd)));
  const run = here[0] ?? runs[0];
  if (!run) return undefined;
  if ("file" in intent) return judgeChange(hook, realPlace(intent.file), intent.kind === "remove", [run, ...runs]);
  if (intent.kind === "person")
    return { run, reason: `${intent.what} is for a person. Tell your user what the run waits for, and end your turn.` };
  if (intent.kind === "client") {
    const waiting = hook.host.ambiguousClients?.includes(intent.what) ? runs.find(({ pause }) => pause) : undefined;
    const reason = `A run waits for a person, and your prompt to ${intent.what} would count as theirs. Tell your user what it waits for.`;
    return waiting && { run: waiting, reason };
  }
  if (intent.kind === "merge" && intent.refs.every((ref) => isBaseOf(run, ref))) return undefined;
  // It is about the branches that it names, else the one that it is run on, else any of the agent's.
  const named = runs.filter(({ branch }) =>
    intent.refs.some((ref) => ref.split(":").some((end) => isRef(branch, end))),
  );
  if (intent.kind === "replay" && named.length === 0) return undefined;
  const subjects = named.length > 0 ? named : here;
  const mayShip = (subject: RunView): boolean => hasReachedShip(hook, subject);
  const early = subjects.length > 0 ? subjects.find((subject) => !mayShip(subject)) : !runs.some(mayShip) && run;
  if (!early) return undefined;
  const exception = intent.kind === "merge" ? " Only the base branch, named outright, may be merged in before." : "";
  const reason = `${intent.what} must wait until the gates of item ${early.item} have passed.${exception} See \`board run next ${early.item}\`.`;
  return { run: early, reason };
}

function judgeChange({ board }: Hook, file: string, isRemoval: boolean, runs: RunView[]): Denial | undefined {
  for (const run of runs) {
    const checkout = worktreeHolding(run, file);
    const boards = [realPlace(board.directory), path.join(checkout ?? board.project, BOARD_DIRECTORY)];
    if (boards.some((folder) => isInside(folder, file) || file === path.dirname(folder)))
      return { run, reason: "The board's files change only through the `board` command." };
    if (file === path.join(checkout ?? run.repository, CONFIG_FILE))
      return { run, reason: `${CONFIG_FILE} stays as it is while the run of item ${run.item} is live. Ask your user.` };
    // An agent must be able to clear away a stray file, and what git ignores is no part of the code.
    const reason = isRemoval ? undefined : editObjection(run, file);
    if (reason && checkout && !tryGit(checkout, ["check-ignore", "--quiet", "--", file]).ok) return { run, reason };
  }
  return undefined;
}

/** Asks the run itself, which first takes up a verdict, and any commit that has spoiled its proofs. */
function hasReachedShip({ board }: Hook, { item }: RunView): boolean {
  const { status, step } = nextStep(board, { id: item });
  return status === "done" || status === "shipped" || (step.type === "ship" && status !== "blocked");
}

function isBaseOf({ base }: RunView, ref: string): boolean {
  return isRef(base, ref) || ref === `origin/${base}` || ref === `upstream/${base}`;
}

function isRef(branch: string, ref: string): boolean {
  return ref.replace(/^\+?(refs\/heads\/)?/, "") === branch;
}

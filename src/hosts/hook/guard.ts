import path from "node:path";
import { CONFIG_FILE } from "../../core/rules/flows";
import { messageOf } from "../../errors";
import { tryGit } from "../../git/git";
import { recordRunEvent } from "../../runs/operations/hand-in";
import { nextStep } from "../../runs/operations/next";
import { type RunView, readLiveRuns } from "../../runs/operations/view";
import { editObjection, worktreeHolding } from "../../runs/steps/edit-rules";
import { isDelivery, isGate } from "../../runs/steps/step-types";
import { isInside } from "../../store/locate/checkout";
import { BOARD_DIRECTORY } from "../../store/locate/layout";
import { realPlace } from "../paths";
import { EVERY_BRANCH, type Intent } from "../shell/command";
import { shellIntents } from "../shell/intents";
import { type Hook, type HookAnswer, type HookEvent, replyOf } from "./event";
import { awaitsPerson, noteDriver, ownRuns } from "./own-runs";
import { driverOf, isDrivenElsewhere, withOpenBoard } from "./session";

/** `HEAD`, `@`, or what only the shell knows, such as `$(git branch --show-current)`. */
const MAY_BE_CURRENT_BRANCH = /^\+?(HEAD\b|[@$`])/;

interface Denial {
  run: RunView;
  reason: string;
}

/** Denies a tool call that would get round a live run, and keeps the reason in that run's events. */
export function guardTool(located: Hook): HookAnswer {
  const hook = withOpenBoard(located);
  const { board, agent } = hook;
  const live = readLiveRuns(board);
  noteDriver(hook, live);

  const denial = firstDenial(hook, live);
  if (!denial) return undefined;
  try {
    // Without the command line, which may hold a secret.
    recordRunEvent(board, denial.run.item, { kind: "denied", by: agent, summary: `was denied: ${denial.reason}` });
  } catch (error) {
    return replyOf(hook, "deny", `${denial.reason} (This denial could not be recorded: ${messageOf(error)})`);
  }
  return replyOf(hook, "deny", denial.reason);
}

function firstDenial(hook: Hook, live: RunView[]): Denial | undefined {
  for (const intent of intentsOf(hook.event)) {
    const denial =
      intent.kind === "close"
        ? forPerson(
            `Closing item ${intent.item} during its run`,
            live.find(({ item }) => item === intent.item),
          )
        : judge(hook, intent, ownRuns(hook, live, ["file" in intent ? intent.file : intent.cwd]));
    if (denial) return denial;
  }
  return undefined;
}

function* intentsOf({ cwd, files, command, tool }: HookEvent): Generator<Intent> {
  for (const file of files) yield { kind: "edit", file, cwd };
  if (command === undefined) return;

  // On Windows, a host's one shell tool may be Git Bash or PowerShell, whatever its name.
  if (tool !== "PowerShell") yield* shellIntents(command, "posix", cwd);
  const looksLikePowerShell = /\b[A-Z][a-z]+-(Item|Content|File|Location)\b|\$env:|\w\\\w/.test(command);
  if (tool === "PowerShell" || (process.platform === "win32" && looksLikePowerShell))
    yield* shellIntents(command, "powershell", cwd);
}

function judge(hook: Hook, intent: Exclude<Intent, { kind: "close" }>, runs: RunView[]): Denial | undefined {
  const here = runs.filter((run) => worktreeHolding(run, realPlace(intent.cwd)));
  switch (intent.kind) {
    case "edit":
    case "remove":
      return judgeChange(hook, realPlace(intent.file), intent.kind === "remove", [...here, ...runs]);
    case "person":
      return forPerson(intent.what, here[0] ?? runs[0]);
    case "prompt": {
      const run = hook.host.promptCommands?.includes(intent.what) ? runs.find(awaitsPerson) : undefined;
      const reason = `A run waits for a person, and your prompt to ${intent.what} would count as theirs. Tell your user what it waits for.`;
      return run && { run, reason };
    }
    default:
      return judgeShipping(hook, intent, runs, here);
  }
}

function forPerson(what: string, run: RunView | undefined): Denial | undefined {
  return run && { run, reason: `${what} is for a person. Tell your user what the run waits for, and end your turn.` };
}

/** `here` are those of `runs` in whose worktree the command runs. */
function judgeShipping(
  hook: Hook,
  intent: Extract<Intent, { refs: string[] }>,
  runs: RunView[],
  here: RunView[],
): Denial | undefined {
  const { kind, what, refs } = intent;
  const isFromBase = (run: RunView): boolean => kind === "merge" && refs.every((ref) => isBaseOf(run, ref));
  const named = runs.filter((run) => refs.some((ref) => namesBranch(ref, run.branch)));
  if ([...here, ...runs].some(isFromBase) || (kind === "replay" && named.length === 0)) return undefined;

  // The command is about the branches that it names, else the one that it runs on, else any that this session drives.
  const pushesOtherBranch =
    kind === "publish" && refs.length > 0 && !refs.some((ref) => MAY_BE_CURRENT_BRANCH.test(ref));
  const inWorktree = here.filter((run) => !pushesOtherBranch || !isDrivenElsewhere(hook, run));
  const subjects = named.length > 0 ? named : inWorktree;
  const driven = runs.filter((run) =>
    pushesOtherBranch ? driverOf(hook, run) === hook.event.session : !isDrivenElsewhere(hook, run),
  );

  const mayShip = (run: RunView): boolean => hasReachedShip(hook, run);
  const early = subjects.length > 0 ? subjects.find((run) => !mayShip(run)) : !driven.some(mayShip) && driven[0];
  if (!early) return undefined;

  const landsItself = early.steps.some((step) => isDelivery(step) && isGate(step));
  const reason = [
    `${what} must wait until the gates of item ${early.item} have passed.`,
    landsItself && `The board then merges the work into ${early.base} itself.`,
    kind === "merge" && "Only the base branch, named outright, may be merged in before.",
    `See \`board run next ${early.item}\`.`,
  ];
  return { run: early, reason: reason.filter(Boolean).join(" ") };
}

function judgeChange(hook: Hook, file: string, isRemoval: boolean, runs: RunView[]): Denial | undefined {
  const { board } = hook;
  for (const run of runs) {
    const checkout = worktreeHolding(run, file);
    const boards = [realPlace(board.directory), path.join(checkout ?? board.project, BOARD_DIRECTORY)];
    if (boards.some((folder) => isInside(folder, file) || file === path.dirname(folder)))
      return { run, reason: "The board's files change only through the `board` command." };

    if (!checkout && isDrivenElsewhere(hook, run)) continue;
    if (file === path.join(checkout ?? run.repository, CONFIG_FILE))
      return { run, reason: `${CONFIG_FILE} stays as it is while the run of item ${run.item} is live. Ask your user.` };

    // An agent must be able to clear away a stray file, and what git ignores is no part of the code.
    const reason = isRemoval ? undefined : editObjection(run, file);
    if (reason && checkout && !tryGit(checkout, ["check-ignore", "--quiet", "--", file]).ok) return { run, reason };
  }
  return undefined;
}

/** Asks for the next step, since a verdict may have come, or a new commit may have sent the run back to its gates. */
function hasReachedShip({ board }: Hook, { item }: RunView): boolean {
  const { status, step } = nextStep(board, { id: item });
  return status === "done" || status === "shipped" || (isDelivery(step) && !isGate(step) && status !== "blocked");
}

function isBaseOf({ base }: RunView, ref: string): boolean {
  return isRef(base, ref) || ref === `origin/${base}` || ref === `upstream/${base}`;
}

/** A ref of `git push` can be a pair, such as `board/1:main`. */
function namesBranch(ref: string, branch: string): boolean {
  return ref === EVERY_BRANCH || ref.split(":").some((end) => isRef(branch, end));
}

function isRef(branch: string, ref: string): boolean {
  return ref.replace(/^\+?(refs\/heads\/)?/, "") === branch;
}

import { catchUp } from "../../runs/engine/catch-up";
import { decisionsFor } from "../../runs/engine/decisions";
import { type RunView, readLiveRuns, readRun } from "../../runs/operations/view";
import { worktreeHolding } from "../../runs/steps/edit-rules";
import { bestEffort } from "../../store/disk/disk";
import { readBoard } from "../../store/journal/snapshot";
import { driverNote } from "../../store/local/hook-files";
import { realPlace } from "../paths";
import { type Hook, type HookEvent, itemOfRunCall } from "./event";
import { driverOf, isInLoop, isUnattended } from "./session";

/** Gives the board's live runs, and those of them that are the hook's own. */
export type ReadRuns = (hook: Hook) => { live: RunView[]; own: RunView[] };

export const readRuns: ReadRuns = (hook) => {
  const live = readLiveRuns(hook.board);
  return { live, own: ownRuns(hook, live) };
};

/** The runs that are assigned to the hook's agent, or whose worktree holds the event's folder or one of `places`. */
export function ownRuns({ board, agent, event }: Hook, live: RunView[], places: string[] = []): RunView[] {
  const real = [event.cwd, ...places].map(realPlace);
  return live
    .filter((run) => run.assignee === agent || real.some((place) => worktreeHolding(run, place)))
    .flatMap((run) => {
      if (!awaitsReviewer(run) && run.pause?.kind !== "question") return run;
      // A verdict or an answer may have come as mail, which a run takes up only when someone next looks at it.
      readBoard(board).tolerating(() => catchUp(board, run.item));
      const now = readRun(board, run.item);
      return now?.live ? now : [];
    });
}

export function awaitsReviewer({ status, worker }: RunView): boolean {
  return status === "running_gate" && worker === "unneeded";
}

export function awaitsPerson(run: RunView): boolean {
  return decisionsFor(run).length > 0;
}

/** Whether the run's steps are this agent's to do. A reviewer may sit in a run's worktree, and must not do them. */
export function isWorkerOf({ agent }: Hook, { assignee, reviewer }: RunView): boolean {
  return assignee ? assignee === agent : reviewer !== agent;
}

export function becomeDriver(hook: Hook, run: RunView): void {
  const { board, agent, event } = hook;
  if (!isWorkerOf(hook, run) || driverOf(hook, run) === event.session) return;
  bestEffort(() => driverNote(board, run.item).write({ agent, session: event.session }));
}

/** A session that calls the board about a run, or is in its worktree, drives it if none does. Only work takes it from another. */
export function noteDriver(hook: Hook, live: RunView[]): void {
  const { event } = hook;
  const holds = (run: RunView, places: string[]): boolean =>
    places.some((place) => worktreeHolding(run, realPlace(place)));

  for (const run of live) {
    const called = itemOfRunCall(event);
    const isUndriven = driverOf(hook, run) === undefined;
    const isHere = holds(run, [event.cwd, ...event.files]);
    // Without an id, the call means the run of its folder, or has just started one.
    const isCalled = called === "implied" ? isHere || (isUndriven && run.assignee !== null) : called === run.item;
    // A run without a worktree of its own is in the main checkout, where unrelated sessions are too.
    const isInOwnWorktree = isHere && run.worktree !== run.repository;
    if (!isCalled && !isInOwnWorktree) continue;

    const isWork = (isCalled && isWorkCall(event)) || (isInOwnWorktree && holds(run, event.files));
    // A script's session soon exits, and would leave the run with nobody. A loop starts the next session itself.
    if (isUndriven || isInLoop() || (isWork && !isUnattended(hook))) becomeDriver(hook, run);
  }
}

/** `run next` and `run wait` are also how anyone looks at a run. */
function isWorkCall({ command, tool, toolInput }: HookEvent): boolean {
  const call = command ?? `board ${tool.match(/[a-z]+$/)} ${toolInput.action}`;
  return /\bboard(?: +-\S+)* +(take|submit|run +(start|done|ask|land))\b/.test(call);
}

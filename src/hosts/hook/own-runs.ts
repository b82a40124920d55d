import { catchUp } from "../../runs/engine/catch-up";
import { decisionsFor } from "../../runs/engine/decisions";
import { type RunView, readLiveRuns, readRun } from "../../runs/operations/view";
import { worktreeHolding } from "../../runs/steps/edit-rules";
import { bestEffort } from "../../store/disk/disk";
import { readBoard } from "../../store/journal/snapshot";
import { driverNote } from "../../store/local/hook-files";
import { realPlace } from "../paths";
import { type Hook, itemOfRunCall } from "./event";
import { driverOf } from "./session";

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

/** A session works on a run when it calls `take`, `submit` or `run` for it, or is in the run's own worktree. */
export function noteDriver(hook: Hook): void {
  const { board, event } = hook;
  const called = itemOfRunCall(event);
  const places = [event.cwd, ...event.files].map(realPlace);
  const runs = readLiveRuns(board).filter((run) => isWorkerOf(hook, run));
  const here = runs.filter((run) => places.some((place) => worktreeHolding(run, place)));

  // A run without a worktree of its own is in the main checkout, where unrelated sessions are too.
  for (const run of here) if (run.worktree !== run.repository) becomeDriver(hook, run);

  if (called !== "implied") {
    for (const run of runs) if (run.item === called) becomeDriver(hook, run);
    return;
  }
  // Without an id, the call means the run of its folder, or has just started one.
  const undriven = runs.filter((run) => run.assignee && driverOf(hook, run) === undefined);
  for (const run of [...here, ...undriven]) becomeDriver(hook, run);
}

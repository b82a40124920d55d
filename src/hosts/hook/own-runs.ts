import { catchUp } from "../../runs/engine/catch-up";
import { type RunView, readRun } from "../../runs/operations/view";
import { worktreeHolding } from "../../runs/steps/edit-rules";
import { bestEffort } from "../../store/disk/disk";
import { readBoard } from "../../store/journal/snapshot";
import { resolveLinks } from "../links";
import type { Hook } from "./answer";

/** A hook acts only on runs that its agent is assigned, or whose worktree holds the event's folder or one of `places`. */
export function ownRuns({ board, agent, event }: Hook, live: RunView[], places: string[] = []): RunView[] {
  const real = [event.cwd, ...places].map(realPlace);
  return live
    .filter((run) => run.assignee === agent || real.some((place) => worktreeHolding(run, place)))
    .flatMap((run) => {
      if (!awaitsReviewer(run) && run.pause?.kind !== "question") return run;
      // A verdict or a mailed answer does not move the run until someone looks.
      readBoard(board).tolerating(() => catchUp(board, run.item));
      const now = readRun(board, run.item);
      return now?.live ? now : [];
    });
}

export function awaitsReviewer({ status, worker }: RunView): boolean {
  return status === "running_gate" && worker === "unneeded";
}

export function realPlace(place: string): string {
  return bestEffort(() => resolveLinks(place)) ?? place;
}

import { worktreeHolding } from "../../runs/edit-rules";
import type { RunView } from "../../runs/view";
import { bestEffort } from "../../store/disk";
import { resolveLinks } from "../links";
import type { Hook } from "./answer";

/** A hook acts only on runs that its agent is assigned, or whose worktree holds the event's folder or one of `places`. */
export function ownRuns({ agent, event }: Hook, live: RunView[], places: string[] = []): RunView[] {
  const real = [event.cwd, ...places].map(realPlace);
  return live.filter((run) => run.assignee === agent || real.some((place) => worktreeHolding(run, place)));
}

export function realPlace(place: string): string {
  return bestEffort(() => resolveLinks(place)) ?? place;
}

import { PRIORITIES } from "../../store/items/item-details";
import type { BoardItem } from "../../store/items/item-format";
import { asAgentName } from "../../store/mail/inbox-files";
import { type ItemLookup, unmetDependencies } from "./dependencies";
import { commitUnderReview, workerOf } from "./history";
import { hasLiveRun, isFinished, nextMoveInRun, reviewerOf } from "./run-rules";
import { HUMAN } from "./states";

export interface NextMove {
  agent: string;
  command: string;
}

/**
 * Who must act on an item now, and the command that does it. Nobody, if it is free, waiting or finished.
 * What is blocked, or up for review with no reviewer, falls to the person.
 */
export function nextMoveOn(item: BoardItem, lookUp: ItemLookup): NextMove | undefined {
  const { id, state } = item;
  const worker = asAgentName(workerOf(item));
  const moveOf = (agent: string | undefined, command: string): NextMove | undefined =>
    agent === undefined ? undefined : { agent, command: `board ${command}` };

  const inRun = nextMoveInRun(item);
  if (inRun) return moveOf(asAgentName(inRun[0]), inRun[1]);
  if (isFinished(item)) return undefined;
  if (state === "ready-for-review") return { agent: reviewerOf(item) ?? HUMAN, command: verdictCommand(item) };
  // In `todo`, an unassigned item would be free for anyone, though an agent has started it.
  if (state === "blocked")
    return moveOf(HUMAN, `status ${id} ${worker && !item.assignee ? "in-progress" : "todo"} --by ${HUMAN}`);
  if (state !== "todo") return moveOf(worker, `submit ${id} --by ${worker}`);
  return unmetDependencies(item, lookUp).length === 0 ? moveOf(worker, `take ${id} --by ${worker}`) : undefined;
}

/** For an item under review. `worker` is who gets the verdict. */
export function verdictCommand(item: BoardItem, worker = asAgentName(workerOf(item)) ?? HUMAN): string {
  const commit = commitUnderReview(item)?.match(/^[0-9a-f]{12}/)?.[0];
  const verdict = `--item ${item.id} --verdict <approved|changes-requested>${commit ? ` --commit ${commit}` : ""}`;
  return `board send ${worker} "Review of #${item.id}" ${verdict} --from ${reviewerOf(item) ?? HUMAN}`;
}

/** The items that `agent` may take now, in the order in which it should: by priority, then its own, then by id. */
export function readyItems(items: BoardItem[], agent: string, lookUp: ItemLookup): BoardItem[] {
  return items
    .filter((item) => isOpenTo(item, agent) && !hasLiveRun(item) && unmetDependencies(item, lookUp).length === 0)
    .sort((a, b) => byPriority(a, b) || Number(b.assignee === agent) - Number(a.assignee === agent) || a.id - b.id);
}

/** A free item is not open to its own reviewer, who could then approve its own work. */
export function isOpenTo({ state, assignee, reviewer }: BoardItem, agent: string): boolean {
  return state === "todo" && (assignee === null ? reviewer !== agent : assignee === agent);
}

/** The most urgent first. A priority that a hand edit made up counts as normal. */
export function byPriority(a: Pick<BoardItem, "priority">, b: Pick<BoardItem, "priority">): number {
  const rank = ({ priority }: typeof a): number =>
    PRIORITIES.indexOf(PRIORITIES.find((known) => known === priority?.toLowerCase()) ?? "normal");
  return rank(a) - rank(b);
}

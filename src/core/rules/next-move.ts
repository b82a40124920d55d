import type { BoardItem } from "../../store/items/item-format";
import { asAgentName } from "../../store/mail/inbox-files";
import { type ItemLookup, unmetDependencies } from "./dependencies";
import { commitUnderReview, workerOf } from "./history";
import { HUMAN, isBoardVerdict } from "./states";

export interface NextMove {
  agent: string;
  command: string;
}

/**
 * Who must act on an item now, and the command that does it. Nobody, if it is free, waiting or finished.
 * What is blocked, or up for review with no reviewer, falls to the person.
 */
export function nextMoveOn(item: BoardItem, lookUp: ItemLookup): NextMove | undefined {
  const { id, state, run } = item;
  const [assignee, reviewer] = [workerOf(item), item.reviewer].map(asAgentName);
  const as = (agent: string | undefined, command: string, flag = "--by"): NextMove | undefined =>
    agent === undefined ? undefined : { agent, command: `board ${command}${flag && ` ${flag} ${agent}`}` };

  if (run?.status === "waiting" || run?.status === "blocked") return as(HUMAN, `run next ${id}`, "");
  if (state === "ready-for-review" && (!run || (reviewer && !run.byProgram))) {
    const commit = commitUnderReview(item)?.match(/^[0-9a-f]{12}/)?.[0];
    const verdict = `--item ${id} --verdict <approved|changes-requested>${commit ? ` --commit ${commit}` : ""}`;
    return as(reviewer ?? HUMAN, `send ${assignee ?? HUMAN} "Review of #${id}" ${verdict}`, "--from");
  }
  if (run) return as(assignee, `run ${run.status === "agent" || isBoardVerdict(state) ? "next" : "wait"} ${id}`, "");
  if (state === "todo" && unmetDependencies(item, lookUp).length === 0) return as(assignee, `take ${id}`);
  if (state === "in-progress") return as(assignee, `status ${id} ready-for-review`);
  if (state === "changes-requested") return as(assignee, `status ${id} in-progress`);
  if (state === "blocked") return as(HUMAN, `status ${id} todo`);
  return undefined;
}

import { currentWorkTurn } from "../../../process/work-turn";
import { decisionsFor } from "../../../runs/engine/decisions";
import type { RunView } from "../../../runs/operations/view";
import { readBoard } from "../../../store/journal/snapshot";
import type { Hook } from "../event";
import { markMailHeard } from "../mail-notice";
import { becomeDriver, noteDriver, type ReadRuns } from "../own-runs";
import { isDrivenElsewhere, isLeftToLoop } from "../session";
import { agendaOf, isInTurn, listed } from "./duties";

const REPLIES = { approve: "approve ID", reject: "reject ID: <why>", retry: "retry ID", answer: "answer ID: <answer>" };

/** Who the agent is and where it stands, for a session that is new or has lost its memory. */
export function briefing(hook: Hook, readRuns: ReadRuns): string {
  const { board, agent } = hook;
  const name = `On this project's board you are the agent ${agent} (--from ${agent}, --by ${agent}).`;
  if (isLeftToLoop(hook))
    return `${name}\nA loop starts other sessions for this agent's mail and items. Leave those to it.`;

  const found = readRuns(hook);
  // `board work` starts a new session for each move of a run.
  for (const run of found.live)
    if (run.item === currentWorkTurn()?.item && run.assignee === agent) becomeDriver(hook, run);
  noteDriver(hook, found.live);
  markMailHeard(hook, readBoard(board));
  const { inbox, runs, duties } = agendaOf(hook, found);
  const counts = `unread ${inbox.unread.length}, asks ${inbox.awaiting.length}, items ${inbox.items.length}`;
  const dutyLines = duties.filter(({ kind }) => kind !== "run").map(({ text }) => text);
  const runLines = runs.filter(({ item }) => isInTurn(item)).map((run) => runLine(hook, run));
  return [
    name,
    `\`board inbox ${agent}\` shows what waits for you: ${counts}.`,
    ...listed(dutyLines, agent),
    ...listed(runLines, agent),
  ].join("\n");
}

function runLine(hook: Hook, run: RunView): string {
  const { item, step, status, worker, assignee } = run;
  const whose = (assignee ?? hook.agent) === hook.agent ? "The" : "Another agent's";
  const place = `${whose} run of item ${item} is at its ${step.type} step`;

  const replies = decisionsFor(run).map((decision) => `"${REPLIES[decision].replace("ID", String(item))}"`);
  if (replies.length > 0)
    return `${place}, and waits for the user, who can type ${replies.join(" or ")}. The cause: board run next ${item}`;
  if (run.pause) return `${place}, and waits for another run to fix the base branch. It goes on by itself.`;
  if (isDrivenElsewhere(hook, run))
    return `${place}, in another session. Work on it only if your user wants that. To look: board run next ${item}`;
  // Not restarted from here: a hook would run the branch's code outside the sandbox.
  if (worker === "missing") return `${place}, and its worker is dead. This restarts it: board run wait ${item}`;
  return `${place}: board run ${status === "agent" ? "next" : "wait"} ${item}`;
}

import { decisionsFor } from "../../runs/operations/person";
import type { RunView } from "../../runs/operations/view";
import type { Hook } from "./answer";
import { agendaOf, listed } from "./duties";

const REPLIES = { approve: "approve ID", reject: "reject ID: <why>", retry: "retry ID", answer: "#ID <answer>" };

/** Who the agent is and where it stands, for a session that is new or has lost its memory. */
export function briefing(hook: Hook): string {
  const { agent } = hook;
  const { inbox, runs, duties } = agendaOf(hook);
  const counts = `unread ${inbox.unread.length}, asks ${inbox.awaiting.length}, items ${inbox.items.length}`;
  const others = duties.filter(({ key }) => !key.startsWith("run ")).map(({ text }) => text);
  return [
    `On this project's board you are the agent ${agent} (--from ${agent}, --by ${agent}).`,
    `\`board inbox ${agent}\` shows what waits for you: ${counts}.`,
    ...listed(others, agent),
    ...listed(
      runs.map((run) => runLine(run, agent)),
      agent,
    ),
  ].join("\n");
}

function runLine(run: RunView, agent: string): string {
  const { item, step, status, worker, assignee } = run;
  const place = `${(assignee ?? agent) === agent ? "The" : "Another agent's"} run of item ${item} is at its ${step.type} step`;
  const replies = decisionsFor(run).map((decision) => `"${REPLIES[decision].replace("ID", String(item))}"`);
  if (replies.length > 0)
    return `${place}, and waits for the user, who can type ${replies.join(" or ")}. The cause: board run next ${item}`;
  // Not restarted from here: a hook would run the branch's code outside the sandbox.
  if (worker === "missing") return `${place}, and its worker is dead. This restarts it: board run wait ${item}`;
  return `${place}: board run ${status === "agent" ? "next" : "wait"} ${item}`;
}

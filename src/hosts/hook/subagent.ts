import { recordRunEvent } from "../../runs/operations/hand-in";
import { readLiveRuns } from "../../runs/operations/view";
import type { Hook } from "./answer";
import { ownRuns } from "./own-runs";

/** Lets a person find, from the run's log, what a subagent did. */
export function noteSubagent(hook: Hook): void {
  const { board, agent, event } = hook;
  const transcript = event.subagentTranscript ? `, whose transcript is ${event.subagentTranscript}` : "";
  for (const { item } of ownRuns(hook, readLiveRuns(board)))
    recordRunEvent(board, item, { kind: "subagent", by: agent, summary: `used a subagent${transcript}` });
}

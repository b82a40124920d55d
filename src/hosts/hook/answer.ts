import { recordRunEvent } from "../../runs/operations/hand-in";
import { readLiveRuns } from "../../runs/operations/view";
import { type Hook, type HookAnswer, itemOfRunCall, replyOf } from "./event";
import { noteDriver, readRuns } from "./own-runs";
import { actOnPrompt } from "./prompt";
import { noteScheduledPrompts } from "./scheduled";
import { isDrivenElsewhere, withOpenBoard } from "./session";
import { endIdleness } from "./turn/idle";
import { answerTurn } from "./turn/turn";
import { wakeWhenNeeded } from "./waiter";

/** All but the guard before a tool and the mail notice after one, which have bundles of their own. */
export function answer(located: Hook): HookAnswer {
  const hook = withOpenBoard(located);
  switch (hook.event.moment) {
    case "start":
    case "stop":
      return answerTurn(hook, readRuns);
    case "prompt":
      endIdleness(hook);
      return replyOf(hook, "context", actOnPrompt(hook));
    case "afterTool":
      if (hook.event.scheduledPrompts.length > 0) noteScheduledPrompts(hook);
      if (itemOfRunCall(hook.event)) noteDriver(hook, readLiveRuns(hook.board));
      return undefined;
    case "subagent":
      noteSubagent(hook);
      return undefined;
    case "end":
      endIdleness(hook);
      return undefined;
    case "beforeTool":
      return undefined;
  }
}

/** What `board hook --wake` does. */
export async function wait(hook: Hook): Promise<HookAnswer> {
  const wakeUp = await wakeWhenNeeded(withOpenBoard(hook));
  return wakeUp === undefined ? undefined : { wakeUp };
}

/** Lets a person find, from the run's log, what a subagent did. */
function noteSubagent(hook: Hook): void {
  const { board, agent, event } = hook;
  const transcript = event.subagentTranscript ? `, whose transcript is ${event.subagentTranscript}` : "";
  for (const run of readRuns(hook).own.filter((own) => !isDrivenElsewhere(hook, own)))
    recordRunEvent(board, run.item, { kind: "subagent", by: agent, summary: `used a subagent${transcript}` });
}

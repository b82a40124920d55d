import { logHookRecovery } from "../../../store/local/hook-errors";
import { type Hook, type HookAnswer, replyOf } from "../event";
import type { ReadRuns } from "../own-runs";
import { noteScheduledPrompts } from "../scheduled";
import { withOpenBoard } from "../session";
import { briefing } from "./start";
import { reasonToGoOn } from "./stop";

/** Answers the start of a session, or the end of a turn. */
export function answerTurn(hook: Hook, readRuns: ReadRuns): HookAnswer {
  if (hook.event.moment === "stop") {
    noteScheduledPrompts(hook);
    return replyOf(hook, "keepGoing", reasonToGoOn(hook, readRuns));
  }

  const text = briefing(hook, readRuns);
  logHookRecovery(hook.board, hook.host.name);
  return replyOf(hook, "context", text);
}

/** For a board that has no live run, in a bundle that can then leave out the engine of runs. */
export function answerWithoutRuns(located: Hook): HookAnswer {
  return answerTurn(withOpenBoard(located), () => ({ live: [], own: [] }));
}

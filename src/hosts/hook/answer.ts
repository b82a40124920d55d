import { logHookError } from "../../store/local/hook-files";
import { type Board, boardAt, readMarker } from "../../store/locate/board";
import type { Location } from "../../store/locate/locate";
import { currentBatch } from "../../store/mail/batch";
import { hostedAgent } from "../agent";
import type { Host } from "../hosts";
import { type HookEvent, OUR_MARK } from "./event";
import { objectionToTool } from "./guard";
import type { HookAnswer, HookCall } from "./hook";
import { actOnPrompt, noteQuestions } from "./prompt";
import { briefing } from "./start";
import { endRest, reasonToGoOn } from "./stop";
import { noteSubagent } from "./subagent";
import { wakeWhenNeeded } from "./waiter";

/** One event, with all that the policy needs to answer it. */
export interface Hook {
  host: Host;
  agent: string;
  board: Board;
  event: HookEvent;
  /** `watch --exec` started this session, so no person is in it and nothing need wake it. */
  isUnattended: boolean;
}

export async function answer(call: HookCall, event: HookEvent, location: Location): Promise<HookAnswer> {
  const { host } = call;
  const agent = hostedAgent(call.agent);
  const board = boardAt(location);
  readMarker(board);
  const hook = { host, agent, board, event, isUnattended: currentBatch() !== undefined };
  if (call.wake) {
    const wakeUp = await wakeWhenNeeded(hook);
    return wakeUp === undefined ? undefined : { wakeUp };
  }
  const say = (form: keyof Host["reply"], text: string | undefined): HookAnswer =>
    text === undefined ? undefined : { reply: host.reply[form](`${OUR_MARK} ${text}`, event.name) };
  switch (event.moment) {
    case "start":
      return say("context", briefing(hook));
    case "prompt":
      endRest(hook);
      return say("context", actOnPrompt(hook));
    case "tool":
      return say("deny", objectionToTool(hook));
    case "stop":
      noteQuestions(hook);
      return say("keepGoing", reasonToGoOn(hook));
    case "subagent":
      noteSubagent(hook);
      return undefined;
    case "end":
      endRest(hook);
      return undefined;
  }
}

export function logError(location: Location, entry: string): void {
  logHookError(boardAt(location), entry);
}

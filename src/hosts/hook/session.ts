import type { Caller } from "../../core/caller";
import { HUMAN } from "../../core/rules/states";
import { currentWorkTurn } from "../../process/work-turn";
import { openBoardAt } from "../../store/locate/board";
import { currentBatch } from "../../store/mail/batch";
import { hostedAgent } from "../agent";
import { hostMarkerIn } from "../agent-shell";
import type { Hook } from "./event";

// What kind of session an event comes from.

/** `board work`, `watch --exec` or a script started this session, so nobody types into it and nothing need wake it. */
export function isUnattended({ host, event }: Hook): boolean {
  return Boolean(currentWorkTurn() || currentBatch()) || host.isHeadless?.(event, process.env) === true;
}

/** The caller of a decision that was typed as a prompt. It may run no command, since a hook is outside the sandbox. */
export function callerOfPrompt(hook: Hook): Caller {
  const { host, event } = hook;
  // A client that an agent started from its shell has that shell's variables, and its prompt is the agent's.
  const agentSign = hostMarkerIn(process.env, host.hooksHaveShellVariables ? host.shellVariables : []);
  return {
    name: HUMAN,
    agentSign,
    isPerson: !agentSign && !event.isAutomatic && !event.subagent && !isUnattended(hook),
  };
}

/** Refuses a name that no agent may have, and a board that this release cannot read. */
export function withOpenBoard(hook: Hook): Hook {
  return { ...hook, agent: hostedAgent(hook.agent), board: openBoardAt({ ...hook.board, found: true }) };
}

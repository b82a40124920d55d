import type { Caller } from "../../core/caller";
import { HUMAN } from "../../core/rules/states";
import { currentWorkTurn } from "../../process/work-turn";
import { driverNote } from "../../store/local/hook-files";
import { isLeased } from "../../store/local/lease";
import { openBoardAt } from "../../store/locate/board";
import { currentBatch } from "../../store/mail/batch";
import { hostedAgent } from "../agent";
import { agentSignIn } from "../agent-shell";
import type { Hook } from "./event";

// What kind of session an event comes from.

/** `board work` or `watch --exec` started this session. */
export function isInLoop(): boolean {
  return Boolean(currentWorkTurn() || currentBatch());
}

/** A loop or a script started this session, so nobody types into it and nothing need wake it. */
export function isUnattended({ host, event }: Hook): boolean {
  return isInLoop() || host.isHeadless?.(event, process.env) === true;
}

/** A loop is starting this agent's sessions, and this is not one of them: the person has opened it for something else. */
export function isLeftToLoop({ board, agent }: Hook): boolean {
  return !isInLoop() && isLeased(board, agent);
}

/** The caller of a decision that was typed as a prompt. It may run no command, since a hook is outside the sandbox. */
export function callerOfPrompt(hook: Hook): Caller {
  const { host, event } = hook;
  // A client that an agent started from its shell has that shell's variables, and its prompt is the agent's.
  const agentSign = agentSignIn(process.env, host.hooksHaveShellVariables ? host.shellVariables : []);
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

// Two sessions of one host have the same agent name. A run's driver is the one that last worked on it.

/** `undefined` until a session has worked on the run, as when a person started it in a terminal. */
export function driverOf({ board, agent }: Hook, { item }: { item: number }): string | undefined {
  const driver = driverNote(board, item).read();
  return driver?.agent === agent ? driver.session : undefined;
}

export function isDrivenElsewhere(hook: Hook, run: { item: number }): boolean {
  return (driverOf(hook, run) ?? hook.event.session) !== hook.event.session;
}

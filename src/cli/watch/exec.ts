import type { InputOf } from "../../core/operation";
import { type Mail, waitForMail } from "../../core/operations/watch";
import { parseValue } from "../../fields/field";
import { agentName } from "../../fields/values";
import { DEFAULT_TIMEOUT_MS } from "../../store/journal/wait";
import type { Holder } from "../../store/local/lease";
import { describeBatch, handleOnce, withInbox } from "../../work/batches";
import type { AgentCommand } from "../../work/turn";
import type { Outcome } from "../action";
import type { Call } from "../arguments/call";
import { printWarnings } from "../output/report";
import { withWaitingLine } from "../output/waiting-line";

/** What `watch` was given, where that includes `--exec`. */
export type ExecInput = InputOf<typeof waitForMail> & { exec: string; timeLimitMs?: number | undefined };

/** Handles one batch with the command. */
export function execOnce(input: ExecInput, call: Call): Promise<Outcome> {
  const { exec: _exec, timeLimitMs: _limit, timeoutMs = DEFAULT_TIMEOUT_MS, ...wait } = input;
  return asSoleHandler(input, call, timeoutMs, async (command, leftMs) => {
    const waiting = call.perform(waitForMail, { ...wait, timeoutMs: leftMs });
    const delivery = await withWaitingLine(call, () => `Waiting for mail to ${command.agent}`, waiting);
    await handleOnce(call.board, command, delivery);
    return handled(delivery.mail);
  });
}

/** Two watchers of one inbox would each give the same batch to their command, so the second waits for the first to end. */
export function asSoleHandler<T>(
  { agent: named, exec, timeLimitMs }: ExecInput,
  call: Call,
  timeoutMs: number,
  watch: (command: AgentCommand, leftMs: number) => Promise<T>,
): Promise<T> {
  const agent = parseValue(agentName("agent"), named ?? call.caller.name);
  const command = { agent, exec, timeLimitMs, isBoardNamed: call.whereabouts.root !== undefined };
  const onWait = ({ pid }: Holder): void =>
    printWarnings([{ fact: `Process ${pid} is handling the mail of ${agent}. Waiting for it to end.` }]);
  return withInbox(call.board, agent, timeoutMs, onWait, (leftMs, lease) => watch({ ...command, lease }, leftMs));
}

export function handled(mail: Mail): Outcome {
  return { result: { timedOut: false, ...mail }, text: () => `The command handled ${describeBatch(mail)}.` };
}

import type { Envelope } from "../../core/envelope";
import { listMessages } from "../../core/operations/mail";
import { type Mail, type WatchInput, waitForMail } from "../../core/operations/watch";
import { messageOf } from "../../errors";
import type { BoardMessage } from "../../store/mail/inbox-files";
import type { Action, Outcome } from "../action";
import type { Call } from "../arguments/call";
import { mainOf, present } from "../main";
import { STDOUT, writeAll } from "../output/output";
import { jsonEscape, printWarnings } from "../output/report";

const BACK_OFF_SECONDS = [1, 2, 4];

/** `watch`, in the parts that `--follow` repeats. */
export interface Watch {
  action: Action;
  inputOf(call: Call): WatchInput;
  handle(call: Call, mail: Mail): Promise<Outcome>;
}

/** With `--json` every envelope here is one line, a failure's too. */
export function follow(watch: Watch, argv: string[]): Promise<number> {
  return mainOf(watch.action, printLine, (call) => followMail(watch, call))(argv);
}

async function followMail({ inputOf, handle }: Watch, call: Call): Promise<number> {
  const { timeoutMs = Number.MAX_SAFE_INTEGER, ...input } = inputOf(call);
  for (let { since } = input; ; ) {
    const { mail, markRead } = await waitForMail(call.board, { ...input, since, timeoutMs });
    const { result, text } = await withRetries(() => handle(call, mail));
    let cursor = call.has("exec") ? markRead() : 0;
    const afterOutput = (): void => {
      cursor ||= markRead();
    };
    if ((await present(call, { result, text: (style) => `${text(style)}\n`, afterOutput }, printLine)) !== 0) return 1;
    call.board.warnings.clear();
    const { number, at } = mail.messages.at(-1) as BoardMessage;
    const isReplaying = input.since !== undefined && cursor > number;
    // A cursor that could not move would bring this batch again for ever.
    const isStuck = cursor < number && listMessages(call.board, mail.agent, number - 1).some((kept) => kept.at === at);
    since = isReplaying || isStuck ? number : undefined;
  }
}

async function withRetries(attempt: () => Promise<Outcome>): Promise<Outcome> {
  for (const seconds of BACK_OFF_SECONDS) {
    try {
      return await attempt();
    } catch (error) {
      printWarnings([`${messageOf(error)} Trying again in ${seconds} s.`]);
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }
  return attempt();
}

function printLine(envelope: Envelope): boolean {
  // Some readers of lines split at these, and some terminals obey them.
  return writeAll(STDOUT, `${JSON.stringify(envelope).replace(/[\x7f-\x9f\u2028\u2029]/g, jsonEscape)}\n`);
}

import type { Envelope } from "../../core/envelope";
import { listMessages } from "../../core/operations/cursor";
import { waitForMail } from "../../core/operations/watch";
import { messageOf } from "../../errors";
import type { Given } from "../../fields/field";
import type { BoardMessage } from "../../store/mail/inbox-files";
import type { Outcome } from "../action";
import type { Call } from "../arguments/call";
import { present, runnable } from "../main";
import { STDOUT, writeAll } from "../output/output";
import { jsonEscape, printWarnings } from "../output/report";
import { handleMail, WATCH } from "./once";

const BACK_OFF_SECONDS = [1, 2, 4];

/** With `--json` every envelope here is one line, a failure's too. */
export const follow = runnable(WATCH, followMail, printLine);

async function followMail(given: Given<typeof WATCH.fields>, call: Call): Promise<number> {
  const { exec, follow: _follow, timeoutMs = Number.MAX_SAFE_INTEGER, ...input } = given;
  for (let { since } = input; ; ) {
    const { mail, markRead } = await call.perform(waitForMail, { ...input, since, timeoutMs });
    const { result, text } = await withRetries(() => handleMail(call, mail, exec));
    let cursor = exec ? markRead() : 0;
    const afterOutput = (): void => {
      cursor ||= markRead();
    };
    if ((await present(call, { result, text: (style) => `${text(style)}\n`, afterOutput }, printLine)) !== 0) return 1;
    call.board.warnings.clear();
    const { number, at } = mail.messages.at(-1) as BoardMessage;
    const isReplaying = input.since !== undefined && cursor > number;
    // A cursor that could not move would bring this batch again for ever.
    const isStuck =
      cursor < number &&
      listMessages(call.board, { agent: mail.agent, since: number - 1 }).some((kept) => kept.at === at);
    since = isReplaying || isStuck ? number : undefined;
  }
}

async function withRetries(attempt: () => Promise<Outcome>): Promise<Outcome> {
  for (const seconds of BACK_OFF_SECONDS) {
    try {
      return await attempt();
    } catch (error) {
      printWarnings([{ fact: `${messageOf(error)} Trying again in ${seconds} s.` }]);
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }
  return attempt();
}

function printLine(envelope: Envelope): boolean {
  // Some readers of lines split at these, and some terminals obey them.
  return writeAll(STDOUT, `${JSON.stringify(envelope).replace(/[\x7f-\x9f\u2028\u2029]/g, jsonEscape)}\n`);
}

import type { InputOf } from "../../core/operation";
import { currentCursor, listMessages } from "../../core/operations/cursor";
import { type Delivery, type Mail, waitForMail } from "../../core/operations/watch";
import type { Given } from "../../fields/field";
import { readBoard } from "../../store/journal/snapshot";
import type { BoardMessage } from "../../store/mail/inbox-files";
import { handleUntilSettled } from "../../work/batches";
import type { Outcome } from "../action";
import type { Call } from "../arguments/call";
import { present, runnable } from "../main";
import { printWarnings } from "../output/report";
import { asSoleHandler, handled } from "./exec";
import { printJsonLine } from "./json-line";
import { refuseTimeLimit, shown, WATCH } from "./once";

type Wait = InputOf<typeof waitForMail>;

/** With `--json` every envelope here is one line, a failure's too. */
export const follow = runnable(WATCH, followMail, printJsonLine);

function followMail(given: Given<typeof WATCH.fields>, call: Call): Promise<number> {
  const { exec, timeLimitMs, follow: _follow, timeoutMs = Number.MAX_SAFE_INTEGER, ...rest } = given;
  const wait = { ...rest, timeoutMs };
  if (!exec) {
    refuseTimeLimit(given);
    return eachBatch(call, wait, async ({ mail, markRead }) =>
      (await print(call, shown(mail), markRead)) ? mail : undefined,
    );
  }

  const warn = (fact: string): void => printWarnings([{ fact }]);
  return asSoleHandler({ ...wait, exec, timeLimitMs }, call, timeoutMs, (command) =>
    eachBatch(call, wait, async (delivery) => {
      let newest = delivery.mail;
      for await (const mail of handleUntilSettled(call.board, { ...command, limit: wait.limit }, delivery, warn)) {
        if (!(await print(call, handled(mail)))) return undefined;
        if (lastMessageOf(mail).number > lastMessageOf(newest).number) newest = mail;
      }
      return newest;
    }),
  );
}

/** `handle` resolves to the newest mail that it dealt with, or to nothing if our own output has failed. */
async function eachBatch(
  call: Call,
  wait: Wait,
  handle: (delivery: Delivery) => Promise<Mail | undefined>,
): Promise<number> {
  for (let { since } = wait; ; ) {
    const mail = await handle(await call.perform(waitForMail, { ...wait, since }));
    if (!mail) return 1;

    const { agent } = mail;
    const { number, at } = lastMessageOf(mail);
    const cursor = readBoard(call.board).tolerating(() => currentCursor(call.board, agent)) ?? 0;
    const isReplaying = wait.since !== undefined && cursor > number;
    // A cursor that could not move would bring this batch again for ever.
    const isStuck =
      cursor < number && listMessages(call.board, { agent, since: number - 1 }).some((kept) => kept.at === at);
    since = isReplaying || isStuck ? number : undefined;
  }
}

async function print(call: Call, { result, text }: Outcome, afterOutput = (): unknown => undefined): Promise<boolean> {
  const spaced: Outcome = { result, text: (style) => `${text(style)}\n`, afterOutput: () => void afterOutput() };
  const exit = await present(call, spaced, printJsonLine);
  call.board.warnings.clear();
  return exit === 0;
}

function lastMessageOf({ messages }: Mail): BoardMessage {
  return messages.at(-1) as BoardMessage;
}

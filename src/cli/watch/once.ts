import { type Mail, waitForMail } from "../../core/operations/watch";
import { type Given, optional } from "../../fields/field";
import { yesOrNo } from "../../fields/values";
import { commandValue, TIME_LIMIT } from "../../work/command-fields";
import type { Action, Outcome } from "../action";
import { refuseFlags } from "../arguments/input";
import { ACTIONS } from "../launch/catalog";
import { withWaitingLine } from "../output/waiting-line";
import { mailText } from "../text/mail";

const WATCH_OPTIONS = {
  ...waitForMail.fields,
  exec: optional(commandValue(), "give the mail to a shell command, as JSON on stdin; it is read once that exits 0"),
  timeLimitMs: TIME_LIMIT,
  follow: optional(yesOrNo(), "go on after each batch; with --json, print one object a line"),
};

export const WATCH: Action<typeof WATCH_OPTIONS> = {
  name: "watch",
  summary: ACTIONS.watch,
  fields: WATCH_OPTIONS,
  words: ["agent"],
  examples: [
    "watch reviewer --timeout 90",
    "watch reviewer --since 0 --json",
    "watch reviewer --follow --exec ./review.sh",
  ],
  async run(given, call) {
    const { exec, timeLimitMs, follow: _follow, ...input } = given;
    if (exec) return (await import("./exec")).execOnce({ ...input, exec, timeLimitMs }, call);
    refuseTimeLimit(given);

    const describe = (): string => `Waiting for mail to ${input.agent ?? call.caller.name}`;
    const waiting = waitForMail(call.board, input, { name: call.caller.name, exitsAfter: true });
    const { mail, markRead } = await withWaitingLine(call, describe, waiting);
    return { ...shown(mail), afterOutput: () => void markRead() };
  },
};

export function refuseTimeLimit(given: Given<typeof WATCH_OPTIONS>): void {
  refuseFlags(WATCH_OPTIONS, given, ["timeLimitMs"], "limits the command of --exec. To limit the wait, use --timeout.");
}

export function shown(mail: Mail): Outcome {
  return { result: { timedOut: false, ...mail }, text: (style) => mailText(style, mail.messages) };
}

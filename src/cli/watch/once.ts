import { type Mail, waitForMail } from "../../core/operations/watch";
import { optional } from "../../fields/field";
import { line, yesOrNo } from "../../fields/values";
import type { Action, Outcome } from "../action";
import type { Call } from "../arguments/call";
import { ACTIONS } from "../launch/catalog";
import { withWaitingLine } from "../output/waiting-line";
import { mailText } from "../text/mail";

const WATCH_OPTIONS = {
  ...waitForMail.fields,
  exec: {
    ...optional(
      line("command", "command"),
      "give the mail to a shell command, as JSON on stdin; it is read once that exits 0",
    ),
    // With `--exec "$REVIEWER"` and that variable unset, the mail would be used up unreviewed.
    ifBlank: "Give a command, such as: --exec ./review.sh",
  },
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
  async run({ exec, follow: _follow, ...input }, call) {
    const describe = (): string => `Waiting for mail to ${input.agent ?? call.caller.name}`;
    const { mail, markRead } = await withWaitingLine(call, describe, call.perform(waitForMail, input));
    const outcome = await handleMail(call, mail, exec);
    if (!exec) return { ...outcome, afterOutput: () => void markRead() };

    // The command has the mail, whatever becomes of our own output.
    markRead();
    return outcome;
  },
};

export async function handleMail(call: Call, mail: Mail, command: string | undefined): Promise<Outcome> {
  if (command) return (await import("./exec")).execOnMail(call, command, mail);
  return { result: { timedOut: false, ...mail }, text: (style) => mailText(style, mail.messages) };
}

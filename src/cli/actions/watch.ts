import { type Mail, type WatchInput, waitForMail } from "../../core/operations/watch";
import { badArgument } from "../../errors";
import type { Action, Outcome } from "../action";
import { agentFromEnvironment, type Call } from "../arguments/call";
import { ACTIONS } from "../launch/catalog";
import type { Main } from "../launch/launch";
import { mainOf } from "../main";
import { withWaitingLine } from "../output/waiting-line";
import { mailText } from "../text/mail";

const action: Action = {
  name: "watch",
  summary: ACTIONS.watch,
  arguments: "[agent]",
  flags: {
    "--timeout <seconds>": "how long to wait; 0 looks once (default: 600, and with --follow no limit)",
    "--since <number>": "return messages above this number, instead of the unread ones",
    "--limit <count>": "return at most this many",
    "--exec <command>": "give the mail to a shell command, as JSON on stdin; it is read once that exits 0",
    "--follow": "go on after each batch; with --json, print one object a line",
  },
  examples: [
    "watch reviewer --timeout 90",
    "watch reviewer --since 0 --json",
    "watch reviewer --follow --exec ./review.sh",
  ],
  async run(call) {
    const input = inputOf(call);
    const waiting = waitForMail(call.board, input);
    const { mail, markRead } = await withWaitingLine(call, () => `Waiting for mail to ${input.agent}`, waiting);
    const outcome = await handle(call, mail);
    if (!call.has("exec")) return { ...outcome, afterOutput: () => void markRead() };
    // The command has the mail, whatever becomes of our own output.
    markRead();
    return outcome;
  },
};

export const main: Main = async (argv) =>
  argv.includes("--follow")
    ? (await import("../watch/follow")).follow({ action, inputOf, handle }, argv)
    : mainOf(action)(argv);

function inputOf(call: Call): WatchInput {
  const agent = call.words[0] ?? agentFromEnvironment();
  if (agent === undefined) throw badArgument("Say whose mail to wait for: board watch <agent>, or set WARLOCK_AGENT.");
  // Elsewhere a blank value counts as not given. Here an unset `$REVIEWER` would then use up the mail unreviewed.
  if (call.isBlank("exec")) throw badArgument("--exec is blank. Give a command, such as: --exec ./review.sh");
  return { agent, since: call.number("since"), limit: call.number("limit"), timeoutMs: call.duration("timeout") };
}

async function handle(call: Call, mail: Mail): Promise<Outcome> {
  const command = call.text("exec");
  if (command) return (await import("../watch/exec")).execOnMail(call, command, mail);
  return { result: { timedOut: false, ...mail }, text: (style) => mailText(style, mail.messages) };
}

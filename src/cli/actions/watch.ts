import { waitForMail } from "../../core/watch";
import { badArgument } from "../../errors";
import { agentFromEnvironment } from "../call";
import { ACTIONS } from "../catalog";
import { mainOf } from "../main";
import { mailText } from "../text/mail";
import { withWaitingLine } from "../waiting-line";

export const main = mainOf({
  name: "watch",
  summary: ACTIONS.watch,
  arguments: "[agent]",
  flags: {
    "--timeout <seconds>": "how long to wait; 0 looks once (default: 600)",
    "--since <number>": "return messages above this number, instead of the unread ones",
    "--limit <count>": "return at most this many",
  },
  examples: ["watch reviewer --timeout 90", "watch reviewer --since 0 --json"],
  async run(call) {
    const agent = call.words[0] ?? agentFromEnvironment();
    if (agent === undefined)
      throw badArgument("Say whose mail to wait for: board watch <agent>, or set WARLOCK_AGENT.");
    const input = {
      agent,
      since: call.number("since"),
      limit: call.number("limit"),
      timeoutMs: call.duration("timeout"),
    };
    const { mail, markRead } = await withWaitingLine(
      call,
      () => `Waiting for mail to ${agent}`,
      waitForMail(call.board, input),
    );
    return {
      result: { timedOut: false, ...mail },
      text: (style) => mailText(style, mail.messages),
      afterOutput: () => void markRead(),
    };
  },
});

import { readInbox } from "../../core/views/inbox";
import { agentFromEnvironment } from "../arguments/call";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { inboxText } from "../text/inbox";

export const main = mainOf({
  name: "inbox",
  summary: ACTIONS.inbox,
  arguments: "[agent]",
  flags: { "--all": "list everything, instead of the first ten of each kind" },
  examples: ["inbox reviewer", "inbox"],
  run(call) {
    const view = readInbox(call.board, { agent: call.words[0] ?? agentFromEnvironment(), all: call.has("all") });
    return { result: view, text: (style) => inboxText(style, view) };
  },
});

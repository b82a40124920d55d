import { readInbox } from "../../core/views/inbox";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { inboxText } from "../text/inbox";

export const main = mainOf({
  name: "inbox",
  summary: ACTIONS.inbox,
  fields: readInbox.fields,
  words: ["agent"],
  examples: ["inbox reviewer", "inbox"],
  run(input, call) {
    const view = call.perform(readInbox, input);
    return { result: view, text: (style) => inboxText(style, view) };
  },
});

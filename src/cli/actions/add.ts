import { LIMITS } from "../../core/input/limits";
import { addItem } from "../../core/operations/add";
import { LONG_TEXT } from "../arguments/long-text";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { changedItem } from "../text/item";

export const main = mainOf({
  name: "add",
  summary: ACTIONS.add,
  arguments: "<title...>",
  flags: {
    "--assignee <agent>": "who does the work",
    "--reviewer <agent>": "who reviews it",
    [`--body ${LONG_TEXT}`]: "what is to be done",
    "--after <ids>": "wait until these items are approved, such as 1,2",
    "--by <agent>": "who adds it (default: WARLOCK_AGENT)",
  },
  examples: [
    'add "Add the orders module" --assignee implementer --reviewer reviewer',
    'add "Document orders" --after 1 --body @task.md',
  ],
  run(call) {
    const item = addItem(call.board, {
      title: call.words.join(" "),
      assignee: call.text("assignee"),
      reviewer: call.text("reviewer"),
      by: call.agent("by"),
      body: call.longText("body", LIMITS.bodyBytes),
      after: call.numbers("after"),
    });
    return changedItem("Added", item);
  },
});

import { LIMITS } from "../../core/input/limits";
import { editItem } from "../../core/operations/edit";
import { badArgument, quoted } from "../../errors";
import { LONG_TEXT } from "../arguments/long-text";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { changedItem } from "../text/item";

const CLEARABLE = ["body", "assignee", "reviewer", "after"];

export const main = mainOf({
  name: "edit",
  summary: ACTIONS.edit,
  arguments: "<id>",
  flags: {
    "--title <text>": "the new title",
    [`--body ${LONG_TEXT}`]: "the new body",
    "--assignee <agent>": "who does the work from now on",
    "--reviewer <agent>": "who reviews it",
    "--after <ids>": "the items that it waits for, such as 1,2",
    "--clear <fields>": `any of ${CLEARABLE.join(",")}`,
    [`--note ${LONG_TEXT}`]: "why, for the history",
    "--by <agent>": "who edits it (default: WARLOCK_AGENT)",
  },
  examples: ['edit 1 --assignee tester --note "implementer is stuck"', "edit 1 --clear assignee,after"],
  run(call) {
    const cleared = call.list("clear") ?? [];
    const unknown = cleared.find((field) => !CLEARABLE.includes(field));
    if (unknown !== undefined)
      throw badArgument(`Cannot clear ${quoted(unknown)}. Use any of: ${CLEARABLE.join(", ")}.`);
    call.refuseFlags(cleared, "sets what --clear clears. Give one of them.");
    const item = editItem(call.board, {
      id: call.id() as number,
      title: call.text("title"),
      body: call.longText("body", LIMITS.bodyBytes),
      assignee: call.text("assignee"),
      reviewer: call.text("reviewer"),
      after: call.numbers("after"),
      note: call.longText("note", LIMITS.noteBytes),
      by: call.agent("by"),
      ...Object.fromEntries(cleared.map((field) => [field, null])),
    });
    return changedItem("Edited", item);
  },
});

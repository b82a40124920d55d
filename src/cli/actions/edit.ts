import { ITEM_FIELDS } from "../../core/operations/add";
import { badArgument, quoted } from "../../errors";
import { optional } from "../../fields/field";
import { line, listOf } from "../../fields/values";
import { editWork } from "../../runs/backlog/edit";
import { refuseFlags } from "../arguments/input";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { changedItem } from "../text/item";

const CLEARABLE = Object.keys(ITEM_FIELDS);

export const main = mainOf({
  name: "edit",
  summary: ACTIONS.edit,
  fields: {
    ...editWork.fields,
    clear: optional({ ...listOf(line("field")), placeholder: "fields" }, `any of ${CLEARABLE.join(",")}`),
  },
  words: ["id"],
  examples: ['edit 1 --assignee tester --note "implementer is stuck"', "edit 1 --clear assignee,after"],
  run({ clear = [], ...input }, call) {
    const unknown = clear.find((field) => !CLEARABLE.includes(field));
    if (unknown !== undefined)
      throw badArgument(`Cannot clear ${quoted(unknown)}. Use any of: ${CLEARABLE.join(", ")}.`);
    refuseFlags(
      editWork.fields,
      input,
      clear as (keyof typeof ITEM_FIELDS)[],
      "sets what --clear clears. Give one of them.",
    );

    const cleared = Object.fromEntries(clear.map((field) => [field, null]));
    return changedItem("Edited", call.perform(editWork, { ...input, ...cleared }));
  },
});

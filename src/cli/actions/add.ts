import { addItem } from "../../core/operations/add";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { changedItem } from "../text/item";

export const main = mainOf({
  name: "add",
  summary: ACTIONS.add,
  fields: addItem.fields,
  words: ["title..."],
  examples: [
    'add "Add the orders module" --assignee implementer --reviewer reviewer',
    'add "Document orders" --after 1 --body "@task.md"',
  ],
  run: (input, call) => changedItem("Added", call.perform(addItem, input)),
});

import { commentOnItem } from "../../core/operations/comment";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { changedItem } from "../text/item";

export const main = mainOf({
  name: "comment",
  summary: ACTIONS.comment,
  fields: commentOnItem.fields,
  words: ["id", "text..."],
  examples: ['comment 1 "Chose a cursor over an offset: the table is large" --by implementer', "comment 1 '@notes.md'"],
  run: (input, call) => changedItem("Commented on", call.perform(commentOnItem, input)),
});

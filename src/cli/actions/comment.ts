import { LIMITS } from "../../core/input/limits";
import { commentOnItem } from "../../core/operations/comment";
import { readLongText } from "../arguments/long-text";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { changedItem } from "../text/item";

export const main = mainOf({
  name: "comment",
  summary: ACTIONS.comment,
  arguments: "<id> <text...>",
  flags: { "--by <agent>": "who says it (default: WARLOCK_AGENT)" },
  examples: ['comment 1 "Chose a cursor over an offset: the table is large" --by implementer', "comment 1 @notes.md"],
  run(call) {
    const id = call.id() as number;
    const { board } = call;
    const text = readLongText(call.words.slice(1).join(" ").trim(), {
      name: "The comment",
      limit: LIMITS.noteBytes,
      board,
    });
    return changedItem("Commented on", commentOnItem(board, { id, text, by: call.agent("by") }));
  },
});

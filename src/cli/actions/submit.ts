import { shortCommit } from "../../git/git";
import { submitItem } from "../../runs/backlog/submit";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { nextText } from "../run/outcome";
import { itemLine } from "../text/item";
import { paragraphs } from "../text/layout";

export const main = mainOf({
  name: "submit",
  summary: ACTIONS.submit,
  fields: submitItem.fields,
  words: ["id", "note..."],
  examples: ['submit 1 "Orders are listed and shown" --by implementer', "submit 1 --body '@notes.md' --commit orders"],
  run(input, call) {
    const result = call.perform(submitItem, input);
    if ("next" in result)
      return { result, text: (style) => paragraphs(style.paint("green", "Accepted."), nextText(style, result.next)) };

    const { item, message } = result;
    const commit = message.commit ? ` at ${shortCommit(message.commit)}` : "";
    return {
      result,
      text: (style) =>
        `Submitted ${itemLine(style, item)}${commit}\n${message.to} is asked to review it. Wait for the verdict with: board watch ${message.from}`,
    };
  },
});

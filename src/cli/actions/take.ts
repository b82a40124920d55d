import { takeWork } from "../../runs/backlog/take";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { withWaitingLine } from "../output/waiting-line";
import { nextText } from "../run/outcome";
import { itemDetails, itemLine } from "../text/item";
import { paragraphs } from "../text/layout";

export const main = mainOf({
  name: "take",
  summary: ACTIONS.take,
  fields: takeWork.fields,
  words: ["id"],
  examples: ["take --by implementer", "take 3 --by implementer", "take --by implementer --timeout 90 --json"],
  async run(input, call) {
    const result = await withWaitingLine(call, () => "Taking an item", call.perform(takeWork, input));
    const { item, run } = result;
    return {
      result,
      text: (style) =>
        `Took ${run ? paragraphs(itemLine(style, item), nextText(style, run)) : itemDetails(style, item, false)}`,
    };
  },
});

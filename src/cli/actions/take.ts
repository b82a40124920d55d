import { waitToTake } from "../../core/operations/take";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { withWaitingLine } from "../output/waiting-line";
import { itemDetails } from "../text/item";

export const main = mainOf({
  name: "take",
  summary: ACTIONS.take,
  fields: waitToTake.fields,
  words: ["id"],
  examples: ["take --by implementer", "take 3 --by implementer", "take --by implementer --timeout 90 --json"],
  async run(input, call) {
    const item = await withWaitingLine(call, () => "Waiting for an item", call.perform(waitToTake, input));
    return { result: { item }, text: (style) => `Took ${itemDetails(style, item, false)}` };
  },
});

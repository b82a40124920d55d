import type { takeWith } from "../../runs/backlog/take-with";
import type { Action } from "../action";
import { ACTIONS } from "../launch/catalog";
import { withWaitingLine } from "../output/waiting-line";
import { itemDetails, itemLine } from "../text/item";
import { paragraphs } from "../text/layout";
import { nextText } from "./outcome";

/** The action `take`, around either form of its operation. */
export function takeAction(take: ReturnType<typeof takeWith>): Action<typeof take.fields> {
  return {
    name: "take",
    summary: ACTIONS.take,
    fields: take.fields,
    words: ["id"],
    examples: ["take --by implementer", "take 3 --by implementer", "take --by implementer --timeout 90 --json"],
    async run(input, call) {
      const result = await withWaitingLine(call, () => "Taking an item", call.perform(take, input));
      const { item, run } = result;
      return {
        result,
        text: (style) =>
          `Took ${run ? paragraphs(itemLine(style, item), nextText(style, run)) : itemDetails(style, item, false)}`,
      };
    },
  };
}

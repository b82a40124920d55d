import { listIds } from "../../core/rules/dependencies";
import { closeItem } from "../../runs/backlog/close";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";

export const main = mainOf({
  name: "close",
  summary: ACTIONS.close,
  fields: closeItem.fields,
  words: ["id", "reason..."],
  examples: ['close 3 "No longer needed"', "close 4 --duplicate-of 2"],
  run(input, call) {
    const result = call.perform(closeItem, input);
    const { item, dependents } = result;
    const instead = input.duplicateOf ? ` (but for #${input.duplicateOf}, if they can)` : "";
    const released = dependents ? `\nThese no longer wait for it${instead}: ${listIds(dependents)}` : "";
    return { result, text: (style) => `Closed #${item.id} ${style.line(item.title)}${released}` };
  },
});

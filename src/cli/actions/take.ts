import { waitToTake } from "../../core/operations/take";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { withWaitingLine } from "../output/waiting-line";
import { itemDetails } from "../text/item";

export const main = mainOf({
  name: "take",
  summary: ACTIONS.take,
  arguments: "[id]",
  flags: {
    "--by <agent>": "who takes it (default: WARLOCK_AGENT)",
    "--timeout <seconds>": "how long to wait for an item to be ready (default: look once)",
  },
  examples: ["take --by implementer", "take 3 --by implementer", "take --by implementer --timeout 90 --json"],
  async run(call) {
    const input = { id: call.id(), by: call.requiredAgent("by"), timeoutMs: call.duration("timeout") ?? 0 };
    const item = await withWaitingLine(call, () => "Waiting for an item", waitToTake(call.board, input));
    return { result: { item }, text: (style) => `Took ${itemDetails(style, item, false)}` };
  },
});

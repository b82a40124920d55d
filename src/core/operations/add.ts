import { nullable, required } from "../../fields/field";
import { agentName, line } from "../../fields/values";
import { detailsAmong, ITEM_DETAILS } from "../../store/items/item-details";
import { createItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { transact } from "../../store/journal/transaction";
import { stamp } from "../clock";
import { byField, NOW, operation } from "../operation";
import { checkCanBeAwaited } from "../rules/dependencies";
import { checkFlowName } from "../rules/flows";

const { body, ...otherDetails } = ITEM_DETAILS;

/** What `add` sets and `edit` changes, beside the title. */
export const ITEM_FIELDS = {
  body,
  assignee: nullable(agentName("assignee"), "who does the work"),
  reviewer: nullable(agentName("reviewer"), "who reviews it"),
  ...otherDetails,
};

export const addItem = operation(
  { title: required(line("title")), ...ITEM_FIELDS, by: byField("who adds it"), now: NOW },
  (board, input): BoardItem => {
    const { title, assignee = null, reviewer = null, by = null } = input;
    checkFlowName(board, input.flow);
    return transact(board, (change) => {
      // They exist already, so a new item cannot make a cycle with them.
      checkCanBeAwaited(change, input.after ?? []);

      const at = stamp(change, input);
      const history = [{ from: null, to: "todo" as const, by, at, note: null }];
      const item = { title, state: "todo" as const, assignee, reviewer, createdAt: at, updatedAt: at, history };
      return createItem(change, { ...item, ...detailsAmong(input) });
    });
  },
);

import { moveItem } from "../../core/operations/move";
import { STATE } from "../../core/rules/states";
import { readOverview, readRecentOverview } from "../../core/views/overview";
import { itemStatus, showItem, waitForState } from "../../core/views/show";
import { briefOf, readStatusLazily } from "../../core/views/status";
import { type Given, optional } from "../../fields/field";
import { itemId, yesOrNo } from "../../fields/values";
import type { Outcome } from "../action";
import type { Call } from "../arguments/call";
import { refuseFlags } from "../arguments/input";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { PrintedItems } from "../output/report";
import { withWaitingLine } from "../output/waiting-line";
import { changedItem, itemDetails } from "../text/item";
import { overviewText } from "../text/overview";

const STATUS_FIELDS = {
  ...moveItem.fields,
  id: optional(itemId()),
  state: optional(STATE),
  until: optional(STATE, "wait until the item reaches this state"),
  timeoutMs: waitForState.fields.timeoutMs,
  ...readOverview.fields,
  all: optional(yesOrNo(), "list every finished item, instead of the newest few"),
  brief: optional(yesOrNo(), "leave out histories and bodies"),
};
type StatusInput = Given<typeof STATUS_FIELDS>;

export const main = mainOf({
  name: "status",
  summary: ACTIONS.status,
  fields: STATUS_FIELDS,
  words: ["id", "state"],
  examples: [
    "status 1 in-progress --by implementer",
    "status",
    "status 1",
    "status 1 --until approved --timeout 90",
    "status --state todo,blocked --brief --json",
  ],
  run(input, call) {
    const { id, state, until } = input;
    const refuse = (flags: (keyof StatusInput)[], advice: string): void =>
      refuseFlags(STATUS_FIELDS, input, flags, advice);
    if (state === undefined) refuse(["note", "commit", "force"], "goes with a move: board status <id> <state>");
    if (state !== undefined || id === undefined)
      refuse(["until"], "goes with one item: board status <id> --until <state>");
    if (until === undefined) refuse(["timeoutMs"], "goes with --until: board status <id> --until <state>");
    if (id === undefined) return list(input, call);

    refuse(
      ["states", "agent", "staleAfterMs", "all"],
      "goes with the list, which takes no id. To move an item: board status <id> <state>",
    );
    if (state === undefined) return show(id, input, call);

    refuse(["brief"], "does not go with a move.");
    return changedItem("Moved", call.perform(moveItem, { ...input, id, state }));
  },
});

function list({ states, agent, staleAfterMs, brief, all }: StatusInput, call: Call): Outcome {
  if (!call.asJson) {
    const overview = call.perform(all ? readOverview : readRecentOverview, { states, agent, staleAfterMs });
    const whenEmpty = states || agent ? "No item matches." : 'No items yet. Add one with: board add "<title>"';
    return { result: overview, text: (style) => overviewText(style, overview, whenEmpty, all ?? states !== undefined) };
  }

  const status = call.perform(readStatusLazily, { states, agent });
  const items = new PrintedItems(status.items, brief ? briefOf : (item) => item);
  // Only on request, since it opens the messages.
  const stale =
    staleAfterMs === undefined ? [] : call.perform(readRecentOverview, { states, agent, staleAfterMs }).stale;
  return { result: { ...status, items, ...(stale.length > 0 && { stale }) }, text: () => "" };
}

async function show(id: number, { until, timeoutMs, brief = false }: StatusInput, call: Call): Promise<Outcome> {
  const item = until
    ? await withWaitingLine(
        call,
        () => `Waiting for item ${id}`,
        call.perform(waitForState, { id, state: until, timeoutMs }),
      )
    : showItem(call.board, id);
  const status = itemStatus(call.board, item);
  return {
    result: { ...status, item: brief ? briefOf(item) : item },
    text: (style) => itemDetails(style, item, brief, status.landing),
  };
}

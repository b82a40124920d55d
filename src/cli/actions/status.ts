import { LIMITS } from "../../core/input/limits";
import { nextBoardStates } from "../../core/rules/states";
import { readOverview } from "../../core/views/overview";
import { showItem, waitForState } from "../../core/views/show";
import { briefOf, readStatusInto } from "../../core/views/status";
import type { BoardState } from "../../store/items/item-format";
import type { Outcome } from "../action";
import type { Call } from "../arguments/call";
import { LONG_TEXT } from "../arguments/long-text";
import { ACTIONS } from "../launch/catalog";
import { mainOf } from "../main";
import { JsonList } from "../output/json-list";
import { withWaitingLine } from "../output/waiting-line";
import { changedItem, itemDetails } from "../text/item";
import { overviewText } from "../text/overview";

export const main = mainOf({
  name: "status",
  summary: ACTIONS.status,
  arguments: "[id] [state]",
  flags: {
    "--by <agent>": "who moves the item (default: WARLOCK_AGENT)",
    [`--note ${LONG_TEXT}`]: "why it moves",
    "--commit <rev>": "the commit that the move is about",
    "--force": "move it despite its roles and dependencies",
    "--until <state>": "wait until the item reaches this state",
    "--timeout <seconds>": "how long --until waits (default: 600)",
    "--state <states>": "list only items in these states",
    "--agent <agent>": "list only this agent's items and inbox",
    "--brief": "leave out histories and bodies",
    "--stale-after <time>": "call work stale after this long, such as 30m (default: 2h)",
  },
  examples: [
    "status 1 in-progress --by implementer",
    "status",
    "status 1",
    "status 1 --until approved --timeout 90",
    "status --state todo,blocked --brief --json",
  ],
  run(call) {
    const id = call.id();
    const state = call.words[1] as BoardState | undefined;
    if (state === undefined)
      call.refuseFlags(["note", "commit", "force"], "goes with a move: board status <id> <state>");
    if (state !== undefined || id === undefined)
      call.refuseFlags(["until"], "goes with one item: board status <id> --until <state>");
    if (!call.has("until")) call.refuseFlags(["timeout"], "goes with --until: board status <id> --until <state>");
    if (id === undefined) return list(call);
    call.refuseFlags(
      ["state", "agent", "stale-after"],
      "goes with the list, which takes no id. To move an item: board status <id> <state>",
    );
    return state === undefined ? show(call, id) : move(call, id, state);
  },
});

function list(call: Call): Outcome {
  const filter = { states: call.list("state") as BoardState[] | undefined, agent: call.text("agent") };
  const staleAfterMs = call.duration("stale-after");
  if (!call.has("json")) {
    const overview = readOverview(call.board, { ...filter, staleAfterMs });
    const whenEmpty =
      filter.states || filter.agent ? "No item matches." : 'No items yet. Add one with: board add "<title>"';
    return { result: overview, text: (style) => overviewText(style, overview, whenEmpty) };
  }
  const status = readStatusInto(new JsonList(call.has("brief") ? briefOf : undefined), call.board, filter);
  // Only on request, since it opens the messages.
  const stale = staleAfterMs === undefined ? [] : readOverview(call.board, { ...filter, staleAfterMs }).stale;
  return { result: { ...status, ...(stale.length > 0 && { stale }) }, text: () => "" };
}

async function show(call: Call, id: number): Promise<Outcome> {
  const state = call.text("until") as BoardState | undefined;
  const item = state
    ? await withWaitingLine(
        call,
        () => `Waiting for item ${id}`,
        waitForState(call.board, { id, state, timeoutMs: call.duration("timeout") }),
      )
    : showItem(call.board, id);
  const brief = call.has("brief");
  return {
    result: { item: brief ? briefOf(item) : item, next: nextBoardStates(item.state) },
    text: (style) => itemDetails(style, item, brief),
  };
}

async function move(call: Call, id: number, state: BoardState): Promise<Outcome> {
  call.refuseFlags(["brief"], "does not go with a move.");
  // Imported here, so that showing an item does not build a move's schema.
  const { moveItem } = await import("../../core/operations/move");
  const item = moveItem(call.board, {
    id,
    state,
    by: call.agent("by"),
    note: call.longText("note", LIMITS.noteBytes),
    commit: call.text("commit"),
    force: call.has("force"),
  });
  return changedItem("Moved", item);
}

import type { Operation } from "../core/operation";
import { addItem } from "../core/operations/add";
import { commentOnItem } from "../core/operations/comment";
import { editItem } from "../core/operations/edit";
import { moveItem } from "../core/operations/move";
import { sendMessage } from "../core/operations/send";
import { waitToTake } from "../core/operations/take";
import { type Delivery, waitForMail } from "../core/operations/watch";
import { nextBoardStates } from "../core/rules/states";
import { readInbox } from "../core/views/inbox";
import { readLog } from "../core/views/log";
import { showItem } from "../core/views/show";
import { briefOf, readStatus } from "../core/views/status";
import { badArgument } from "../errors";
import { type Fields, optional } from "../fields/field";
import { itemId } from "../fields/values";
import type { BoardItem } from "../store/items/item-format";
import type { Board } from "../store/locate/board";
import { type Tool, tool, WAIT_MS } from "./tool";

/** Hosts cut the middle out of a long result, and by then its mail would count as read. */
const BATCH_CHARACTERS = 8_000;

export const BOARD_TOOLS: Record<string, Tool> = {
  inbox: tool(
    "reads",
    "Start here: your name, unread mail, open asks, and the items that wait for you.",
    readInbox.fields,
    (input, { board, caller }) => readInbox(board, input, caller),
  ),
  status: tool(
    "reads",
    "Show the item `id`, or list items and inboxes, filtered by `states` or `agent`.",
    { id: optional(itemId()), ...readStatus.fields },
    ({ id, ...filter }, { board }) => {
      if (id === undefined) {
        const status = readStatus(board, filter);
        return { ...status, items: status.items.map(briefOf) };
      }
      if (filter.states || filter.agent) throw badArgument("Give an id or filters, not both.");
      const item = showItem(board, id);
      return { item, next: nextBoardStates(item.state) };
    },
  ),
  log: tool(
    "reads",
    "The moves and messages of item `id`, or of a `thread` such as reviewer/3. Also shows mail already read.",
    readLog.fields,
    (input, { board }) => ({ entries: readLog(board, input) }),
  ),
  add: itemTool("Add an item. `after` lists items that must be approved first.", addItem),
  take: tool(
    "writes",
    "Claim item `id`, or the next ready one, and start on it.",
    waitToTake.fields,
    async (input, { board, caller, signal }) => ({ item: await waitToTake(board, { ...input, signal }, caller) }),
  ),
  move: itemTool("Move an item to a state.", moveItem),
  edit: itemTool("Change an item. null clears a field.", editItem),
  comment: itemTool("Add a remark to an item.", commentOnItem),
  send: tool(
    "writes",
    "Send a message. A `verdict` also moves its `item`. `ask` expects a reply; `re` answers messages of your inbox.",
    sendMessage.fields,
    (input, { board, caller }) => sendMessage(board, input, caller),
  ),
  watch: tool(
    "writes",
    `Read your new mail, waiting up to ${WAIT_MS / 1000} s. On timedOut, call again. \`since\` rereads from a number.`,
    waitForMail.fields,
    async ({ timeoutMs = WAIT_MS, ...input }, { board, caller, signal, afterReply }) => {
      const found = await waitForMail(board, { ...input, timeoutMs, signal }, caller);
      const { mail, markRead } = await fitted(board, found);
      afterReply(markRead);
      const more = found.mail.messages.length - mail.messages.length;
      return { timedOut: false, ...mail, ...(more > 0 && { more }) };
    },
  ),
};

function itemTool<Shape extends Fields>(description: string, change: Operation<Shape, BoardItem>): Tool {
  return tool("writes", description, change.fields, (input, { board, caller }) => ({
    item: change(board, input, caller),
  }));
}

/** The first messages that fit one result, and always at least one. */
async function fitted(board: Board, delivery: Delivery): Promise<Delivery> {
  const { agent, messages } = delivery.mail;
  let characters = 0;
  const overflowing = messages.findIndex((message) => {
    characters += JSON.stringify(message).length;
    return characters > BATCH_CHARACTERS;
  });
  const [first, second] = messages;
  if (overflowing < 0 || !first || !second) return delivery;
  return waitForMail(board, { agent, since: first.number - 1, limit: Math.max(overflowing, 1), timeoutMs: 0 });
}

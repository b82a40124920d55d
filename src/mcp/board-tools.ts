import * as z from "zod/mini";
import { itemId } from "../core/input/fields";
import { addItem, addSchema } from "../core/operations/add";
import { commentOnItem, commentSchema } from "../core/operations/comment";
import { editItem, editSchema } from "../core/operations/edit";
import { moveItem, moveSchema } from "../core/operations/move";
import { sendMessage } from "../core/operations/send";
import { sendSchema } from "../core/operations/send-input";
import { takeSchema, waitToTake } from "../core/operations/take";
import { type Delivery, waitForMail, watchSchema } from "../core/operations/watch";
import { nextBoardStates } from "../core/rules/states";
import { inboxSchema, readInbox } from "../core/views/inbox";
import { logSchema, readLog } from "../core/views/log";
import { showItem } from "../core/views/show";
import { briefOf, readStatus, statusFilterSchema } from "../core/views/status";
import { badArgument } from "../errors";
import type { Board } from "../store/locate/board";
import { type Tool, tool, WAIT_MS, without } from "./tool";

/** Hosts cut the middle out of a long result, and by then its mail would count as read. */
const BATCH_CHARACTERS = 8_000;

export const BOARD_TOOLS: Record<string, Tool> = {
  inbox: tool(
    "reads",
    "Start here: your name, unread mail, open asks, and the items that wait for you.",
    without(inboxSchema, "agent"),
    (input, { board, agent }) => readInbox(board, { ...input, agent }),
  ),
  status: tool(
    "reads",
    "Show the item `id`, or list items and inboxes, filtered by `states` or `agent`.",
    { id: z.optional(itemId()), ...statusFilterSchema().shape },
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
    logSchema.shape,
    (input, { board }) => ({ entries: readLog(board, input) }),
  ),
  add: tool(
    "writes",
    "Add an item. `after` lists items that must be approved first.",
    without(addSchema, "by"),
    (input, { board, agent }) => ({ item: addItem(board, { ...input, by: agent }) }),
  ),
  take: tool(
    "writes",
    "Claim item `id`, or the next ready one, and start on it.",
    without(takeSchema, "by"),
    async ({ id, timeoutMs = 0 }, { board, agent, signal }) => ({
      item: await waitToTake(board, { id, timeoutMs, by: agent, signal }),
    }),
  ),
  move: tool("writes", "Move an item to a state.", without(moveSchema, "by"), (input, { board, agent }) => ({
    item: moveItem(board, { ...input, by: agent }),
  })),
  edit: tool(
    "writes",
    "Change an item. null clears a field.",
    without(editSchema, "by"),
    (input, { board, agent }) => ({
      item: editItem(board, { ...input, by: agent }),
    }),
  ),
  comment: tool("writes", "Add a remark to an item.", without(commentSchema, "by"), (input, { board, agent }) => ({
    item: commentOnItem(board, { ...input, by: agent }),
  })),
  send: tool(
    "writes",
    "Send a message. A `verdict` also moves its `item`. `ask` expects a reply; `re` answers messages of your inbox.",
    without(sendSchema, "from"),
    (input, { board, agent }) => sendMessage(board, { ...input, from: agent }),
  ),
  watch: tool(
    "writes",
    `Read your new mail, waiting up to ${WAIT_MS / 1000} s. On timedOut, call again. \`since\` rereads from a number.`,
    without(watchSchema, "agent", "intervalMs"),
    async ({ timeoutMs = WAIT_MS, ...input }, { board, agent, signal, afterReply }) => {
      const found = await waitForMail(board, { ...input, agent, timeoutMs, signal });
      const { mail, markRead } = await fitted(board, found);
      afterReply(markRead);
      const more = found.mail.messages.length - mail.messages.length;
      return { timedOut: false, ...mail, ...(more > 0 && { more }) };
    },
  ),
};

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

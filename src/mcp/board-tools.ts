import type { Operation } from "../core/operation";
import { addItem } from "../core/operations/add";
import { commentOnItem } from "../core/operations/comment";
import { moveItem } from "../core/operations/move";
import { sendMessage } from "../core/operations/send";
import { type Delivery, waitForMail } from "../core/operations/watch";
import { isFinished } from "../core/rules/run-rules";
import { readInbox } from "../core/views/inbox";
import { readLog } from "../core/views/log";
import { itemStatus, showItem } from "../core/views/show";
import { briefOf, readStatus } from "../core/views/status";
import { badArgument } from "../errors";
import { type Fields, optional } from "../fields/field";
import { itemId } from "../fields/values";
import { closeItem } from "../runs/backlog/close";
import { editWork } from "../runs/backlog/edit";
import { submitItem } from "../runs/backlog/submit";
import { takeWork } from "../runs/backlog/take";
import type { BoardItem } from "../store/items/item-format";
import type { Board } from "../store/locate/board";
import { firstThatFit, RESULT_CHARACTERS } from "./fit";
import { type Tool, tool, WAIT_MS } from "./tool";

export const BOARD_TOOLS: Record<string, Tool> = {
  inbox: tool(
    "reads",
    "Start here: your name, unread mail, open asks, and the items that wait for you.",
    readInbox.fields,
    (input, { board, caller }) => readInbox(board, input, caller),
    {
      hint: "watch gives the unread mail, status with `agent` the items, and `board inbox --all` in your shell everything.",
    },
  ),
  status: tool(
    "reads",
    "Show the item `id`, or list items and inboxes, filtered by `states` or `agent`.",
    { id: optional(itemId()), ...readStatus.fields },
    ({ id, ...filter }, { board }) => {
      if (id === undefined) {
        const status = readStatus(board, filter);
        const openFirst = status.items.sort((a, b) => Number(isFinished(a)) - Number(isFinished(b)));
        return { ...status, items: openFirst.map(briefOf) };
      }
      if (filter.states || filter.agent) throw badArgument("Give an id or filters, not both.");
      return itemStatus(board, showItem(board, id));
    },
    { list: "items", hint: "`states` and `agent` narrow the list." },
  ),
  log: tool(
    "reads",
    "The moves and messages of item `id`, or of a `thread` such as reviewer/3. Also shows mail already read. `since` is like 12h or 2026-10-17.",
    readLog.fields,
    (input, { board }) => ({ entries: readLog(board, input) }),
    { list: "entries", fromEnd: true, hint: "`id`, `since` and `grep` narrow the log." },
  ),
  add: itemTool("Add an item. `after` lists items that must be approved first.", addItem),
  take: tool(
    "writes",
    "Claim item `id`, or the next ready one, and start on it.",
    takeWork.fields,
    (input, { board, caller, signal }) => takeWork(board, { ...input, signal }, caller),
  ),
  submit: tool(
    "writes",
    "Hand item `id` to its reviewer, or at a run's implement step to the run. Commit first. From a worktree, give your branch as `commit`.",
    submitItem.fields,
    (input, { board, caller }) => submitItem(board, input, caller),
  ),
  close: tool("writes", "Drop an item that nobody should work on.", closeItem.fields, (input, { board, caller }) =>
    closeItem(board, input, caller),
  ),
  move: itemTool("Move an item to a state.", moveItem),
  edit: itemTool("Change an item. null clears a field.", editWork),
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
      const { mail, markRead } = await firstPart(board, found);
      afterReply(markRead);
      const more = found.mail.messages.length - mail.messages.length;
      return { timedOut: false, ...mail, ...(more > 0 && { more, rest: "Call watch again." }) };
    },
    { whole: "messages" },
  ),
};

function itemTool<Shape extends Fields>(description: string, change: Operation<Shape, BoardItem>): Tool {
  return tool("writes", description, change.fields, (input, { board, caller }) => ({
    item: change(board, input, caller),
  }));
}

/** Only the messages that fit one result, since those that a host cut off would count as read. */
async function firstPart(board: Board, delivery: Delivery): Promise<Delivery> {
  const { agent, messages } = delivery.mail;
  const fitting = firstThatFit(messages, RESULT_CHARACTERS);
  if (!fitting[0] || fitting.length === messages.length) return delivery;
  return waitForMail(board, { agent, since: fitting[0].number - 1, limit: fitting.length, timeoutMs: 0 });
}

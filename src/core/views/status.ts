import { type Checked, optional } from "../../fields/field";
import { agentName, listOf } from "../../fields/values";
import { eachItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { SCHEMA_VERSION } from "../../store/locate/board";
import { type BoardInbox, readInboxes } from "../../store/mail/inbox-files";
import { operation } from "../operation";
import { workerOf } from "../rules/history";
import { STATE } from "../rules/states";

export type { BoardInbox };

export interface BoardStatus {
  schemaVersion: number;
  items: BoardItem[];
  inboxes: BoardInbox[];
}

export type BriefItem = Omit<BoardItem, "history" | "body">;

export const STATUS_FILTER = {
  states: { ...optional(listOf(STATE), "list only items in these states"), typedAs: "state" },
  agent: optional(agentName("agent"), "list only this agent's items and inbox"),
};

export type StatusFilter = Checked<typeof STATUS_FILTER>;

/** Every item and every inbox's counts. Opens no message. */
export const readStatus = operation(STATUS_FILTER, (board, filter): BoardStatus => {
  const status = readStatusLazily(board, filter);
  return { ...status, items: [...status.items] };
});

/** The same, but each item is read only when its turn comes, so that a large board need not be held in memory. */
export const readStatusLazily = operation(STATUS_FILTER, (board, filter) => {
  const snapshot = readBoard(board);
  function* items(): Generator<BoardItem> {
    for (const item of eachItem(snapshot)) if (matchesFilter(item, filter)) yield item;
  }
  const inboxes = readInboxes(snapshot).filter(({ agent }) => agent === (filter.agent ?? agent));
  return { schemaVersion: SCHEMA_VERSION, items: items(), inboxes };
});

export function matchesFilter(item: BoardItem, { states, agent }: StatusFilter): boolean {
  return (!states || states.includes(item.state)) && (!agent || workerOf(item) === agent || item.reviewer === agent);
}

export function briefOf({ history: _history, body: _body, ...brief }: BoardItem): BriefItem {
  return brief;
}

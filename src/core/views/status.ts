import * as z from "zod/mini";
import { eachItem } from "../../store/items/item-files";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { type Board, SCHEMA_VERSION } from "../../store/locate/board";
import { inboxOf, inboxOwners, readCursor } from "../../store/mail/inbox-files";
import { listNumbered } from "../../store/series/numbering";
import { agentName, parseInput, state } from "../input/fields";
import { workerOf } from "../rules/history";

export interface BoardInbox {
  agent: string;
  messages: number;
  cursor: number;
  unread: number;
}

export interface BoardStatus<Items = BoardItem[]> {
  schemaVersion: number;
  items: Items;
  inboxes: BoardInbox[];
}

export type BriefItem = Omit<BoardItem, "history" | "body">;

export interface StatusFilter {
  /** Only items in one of these states. */
  states?: BoardState[] | undefined;
  /** Only this agent's inbox, and the items of which it is the assignee or the reviewer. */
  agent?: string | undefined;
}

export function statusFilterSchema(): z.ZodMiniObject<{
  states: z.ZodMiniType<BoardState[] | undefined>;
  agent: z.ZodMiniType<string | undefined>;
}> {
  return z.object({ states: z.optional(z.array(state())), agent: z.optional(agentName("agent")) });
}

/** Every item and every inbox's counts. Opens no message. */
export function readStatus(board: Board, filter: StatusFilter = {}): BoardStatus {
  return readStatusInto<BoardItem[]>([], board, filter);
}

/** The same, handing each item over as it is read, so that a caller need not keep them all. */
export function readStatusInto<Items extends { push(item: BoardItem): unknown }>(
  items: Items,
  board: Board,
  filter: StatusFilter,
): BoardStatus<Items> {
  const checked = parseInput(statusFilterSchema(), filter);
  const snapshot = readBoard(board);
  for (const item of eachItem(snapshot)) if (matchesFilter(item, checked)) items.push(item);
  const inboxes = readInboxes(snapshot).filter(({ agent }) => agent === (checked.agent ?? agent));
  return { schemaVersion: SCHEMA_VERSION, items, inboxes };
}

export function readInboxes(snapshot: Snapshot): BoardInbox[] {
  return inboxOwners(snapshot).map((agent) => {
    const files = snapshot.tolerating(() => listNumbered(snapshot, inboxOf(agent))) ?? [];
    const cursor = snapshot.tolerating(() => readCursor(snapshot, agent)) ?? 0;
    return { agent, messages: files.length, cursor, unread: files.filter(({ number }) => number > cursor).length };
  });
}

export function matchesFilter(item: BoardItem, { states, agent }: StatusFilter): boolean {
  return (!states || states.includes(item.state)) && (!agent || workerOf(item) === agent || item.reviewer === agent);
}

export function briefOf({ history: _history, body: _body, ...brief }: BoardItem): BriefItem {
  return brief;
}

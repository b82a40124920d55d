import path from "node:path";
import type { MessageSummary } from "../../core/rules/asks";
import { nextMoveOn } from "../../core/rules/next-move";
import { HUMAN } from "../../core/rules/states";
import type { Contents } from "../../core/views/contents";
import { type Activity, overviewOf, type Waiting } from "../../core/views/overview";
import { matchesFilter } from "../../core/views/status";
import { AGENT_NAME } from "../../fields/text";
import { BOARD_STATES, type BoardItem, type BoardState } from "../../store/items/item-format";
import type { Board } from "../../store/locate/board";
import type { HeldContents } from "../live-board";
import { type Card, cardOf } from "./card";
import { searchFor } from "./search";
import { unreadTest } from "./unread";

/** The start of a list. */
export interface Some<T> {
  total: number;
  shown: T[];
}

export type Need = { kind: "ask"; ask: MessageSummary } | { kind: "item"; card: Card };

export interface BoardView {
  project: string;
  folder: string;
  /** How many items there are, whatever the filter. */
  itemCount: number;
  needs: Some<Need>;
  waiting: Some<Waiting>;
  stale: Some<Activity>;
  columns: ({ state: BoardState } & Some<Card>)[];
  agents: { name: string; unread: number }[];
  damage: Some<string>;
}

interface Filter {
  search: string;
  agent: string | undefined;
  limit: number;
}

/** The filter narrows only the columns: what needs the person is never hidden. */
export function boardView(board: Board, contents: HeldContents, { search, agent, limit }: Filter): BoardView {
  const open = openWork(contents);
  const { waiting, stale } = overviewOf(open);
  const some = <T>(list: T[]): Some<T> => ({ total: list.length, shown: list.slice(0, limit) });
  const isFound = searchFor(board, search, contents.messages);
  const own = open.items.filter((item) => nextMoveOn(item, contents.lookUp)?.agent === HUMAN);
  const ownIds = new Set<number | null>(own.map(({ id }) => id));
  const found = contents.items.filter((item) => matchesFilter(item, { agent }) && isFound(item));
  return {
    project: path.basename(board.project),
    folder: board.project,
    itemCount: contents.items.length,
    needs: some(needsOf(own, contents)),
    waiting: some(waiting.filter(({ on, ask, item }) => on !== HUMAN || !(ask || ownIds.has(item)))),
    stale: some(stale),
    columns: BOARD_STATES.map((state) => {
      const column = found.filter((item) => item.state === state);
      // Finished work only piles up, so there the newest comes first.
      if (state === "approved") column.sort((a, b) => (a.updatedAt < b.updatedAt ? 1 : -1));
      return { state, total: column.length, shown: column.slice(0, limit).map((item) => cardOf(item, contents)) };
    }),
    agents: agentsOf(contents),
    damage: some(contents.warnings),
  };
}

/** All that bears on who waits and what is stale. Most of an old board is finished, and bears on neither. */
function openWork({ items, messages, inboxes, asks, lookUp }: HeldContents): Contents {
  const unfinished = items.filter(({ state, run }) => state !== "approved" || run);
  const dependencies = unfinished.flatMap(({ after = [] }) => after.flatMap((id) => lookUp(id) ?? []));
  const ids = new Set<number | null>(unfinished.map(({ id }) => id));
  // These count only as signs of life. Without their replies, the answered asks among them would seem open.
  const activity = messages.filter(({ item }) => ids.has(item)).map((message) => ({ ...message, ask: undefined }));
  return { items: [...new Set([...unfinished, ...dependencies])], messages: [...activity, ...asks], inboxes };
}

/** The open asks to the person, and the items on which the person has the next move. Nothing is listed twice. */
function needsOf(own: BoardItem[], contents: HeldContents): Need[] {
  const cards = own.map((item) => cardOf(item, contents));
  // A request for review is settled by the verdict, so the item stands for it.
  const requests = new Set(cards.flatMap(({ id, requests }) => requests.map(({ number }) => `${id} ${number}`)));
  const asks = contents.asks.filter(({ to, item, number }) => to === HUMAN && !requests.has(`${item} ${number}`));
  // What holds up an agent comes before the person's own work and what has been set aside.
  const rank = ({ run, state }: Card): number => (run || state === "ready-for-review" ? 0 : 1);
  const listed = cards
    .filter(({ run }) => !asks.some(({ number }) => number === run?.question))
    .sort((a, b) => rank(a) - rank(b));
  return [...asks.map((ask): Need => ({ kind: "ask", ask })), ...listed.map((card): Need => ({ kind: "item", card }))];
}

function agentsOf(contents: Contents): BoardView["agents"] {
  const { items, messages, inboxes } = contents;
  const unread = new Map(inboxes.map((inbox) => [inbox.agent, inbox.unread]));
  unread.set(HUMAN, messages.filter(({ to }) => to === HUMAN).filter(unreadTest(contents)).length);
  const names = new Set<string | null>(unread.keys());
  for (const { assignee, reviewer } of items) names.add(assignee).add(reviewer);
  for (const { from } of messages) names.add(from);
  const agents = [...names].filter((name): name is string => AGENT_NAME.test(name ?? "") && name !== HUMAN).sort();
  return [HUMAN, ...agents].map((name) => ({ name, unread: unread.get(name) ?? 0 }));
}

import path from "node:path";
import { byTime } from "../../core/clock";
import { isClosed } from "../../core/rules/history";
import { landingsOn } from "../../core/rules/landing";
import { byPriority, nextMoveOn } from "../../core/rules/next-move";
import { isFinished } from "../../core/rules/run-rules";
import { HUMAN, RUN_MOVER } from "../../core/rules/states";
import type { Contents } from "../../core/views/contents";
import { type Activity, overviewOf, type Waiting } from "../../core/views/overview";
import { matchesFilter } from "../../core/views/status";
import { AGENT_NAME } from "../../fields/text";
import { BOARD_STATES, type BoardItem, type BoardState } from "../../store/items/item-format";
import type { Board } from "../../store/locate/board";
import type { HeldContents } from "../held-contents";
import { type Ask, askOf, type Card, cardOf } from "./card";
import { searchFor } from "./search";

/** The start of a list. */
export interface Some<T> {
  total: number;
  shown: T[];
}

const LATEST_SHOWN = 3;

export interface Column extends Some<Card> {
  /** Of those beyond `shown`, the ones that changed last, so that a new item is not lost at the end of a long column. */
  latest: Card[];
}

export type Need = { kind: "ask"; ask: Ask } | { kind: "item"; card: Card };

export interface BoardView {
  project: string;
  folder: string;
  /** How many items there are, whatever the filter. */
  itemCount: number;
  needs: Some<Need>;
  waiting: Some<Waiting>;
  stale: Some<Activity>;
  columns: ({ state: BoardState } & Column)[];
  closed: Some<Card>;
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
  const { leftOut = { approved: 0, closed: 0 } } = contents;
  const open = openWork(contents);
  const { waiting, stale } = overviewOf(open);
  const some = <T>(list: T[]): Some<T> => ({ total: list.length, shown: list.slice(0, limit) });
  const own = open.items.filter((item) => nextMoveOn(item, contents.lookUp)?.agent === HUMAN);
  const ownIds = new Set<number | null>(own.map(({ id }) => id));

  const { finds, hitIn } = searchFor(board, search, contents.messages);
  const found = contents.items.filter((item) => concerns(item, agent) && finds(item));
  const landingOf = landingsOn(board);
  const card = (item: BoardItem): Card => ({ ...cardOf(board, item, contents, landingOf), hit: hitIn(item) });
  const cards = (items: BoardItem[], more = 0): Some<Card> => ({
    total: items.length + more,
    shown: items.slice(0, limit).map(card),
  });

  return {
    project: path.basename(board.project),
    folder: board.project,
    itemCount: contents.items.length + leftOut.approved + leftOut.closed,
    needs: some(
      needsOf(
        own.map((item) => cardOf(board, item, contents, landingOf)),
        contents,
      ),
    ),
    waiting: some(waiting.filter(({ on, ask, item }) => on !== HUMAN || !(ask || ownIds.has(item)))),
    // What waits for the person is listed above, and is no agent's silence.
    stale: some(stale.filter(({ agent }) => agent !== HUMAN)),
    columns: BOARD_STATES.map((state) => {
      // Finished work only piles up, so there the newest comes first.
      const order = state === "approved" ? newestFirst : byPriority;
      const items = found.filter((item) => item.state === state && !isClosed(item)).sort(order);
      const latest = items.length > limit ? items.toSorted(newestFirst).slice(0, LATEST_SHOWN) : [];
      return {
        state,
        ...cards(items, state === "approved" ? leftOut.approved : 0),
        latest: latest.filter((item) => items.indexOf(item) >= limit).map(card),
      };
    }),
    closed: cards(found.filter(isClosed).sort(newestFirst), leftOut.closed),
    agents: agentsOf(contents),
    damage: some(contents.warnings),
  };
}

/** As `status --agent` has it, and also where the agent only commented or made a move. */
function concerns(item: BoardItem, agent: string | undefined): boolean {
  return matchesFilter(item, { agent }) || item.history.some(({ by }) => by === agent);
}

function newestFirst(a: BoardItem, b: BoardItem): number {
  return byTime({ at: b.updatedAt }, { at: a.updatedAt });
}

/** All that bears on who waits and what is stale. Most of an old board is finished, and bears on neither. */
function openWork({ items, messages, inboxes, asks, lookUp }: HeldContents): Contents {
  const unfinished = items.filter((item) => !isFinished(item));
  const dependencies = unfinished.flatMap(({ after = [] }) => after.flatMap((id) => lookUp(id) ?? []));
  const ids = new Set<number | null>(unfinished.map(({ id }) => id));
  // These count only as signs of life. Without their replies, the answered asks among them would seem open.
  const activity = messages.filter(({ item }) => ids.has(item)).map((message) => ({ ...message, ask: undefined }));
  return { items: [...new Set([...unfinished, ...dependencies])], messages: [...activity, ...asks], inboxes };
}

/** The open asks to the person, and the items on which the person has the next move. Nothing is listed twice. */
function needsOf(cards: Card[], contents: HeldContents): Need[] {
  // A request for review is settled by the verdict, so the item stands for it.
  const requests = new Set(cards.flatMap(({ id, requests }) => requests.map(({ number }) => `${id} ${number}`)));
  const asks = contents.asks.filter(({ to, item, number }) => to === HUMAN && !requests.has(`${item} ${number}`));
  // What holds up an agent comes before the person's own work and what has been set aside.
  const rank = ({ run, state }: Card): number => (run || state === "ready-for-review" ? 0 : 1);
  const listed = cards
    .filter(({ run }) => !asks.some(({ number }) => number === run?.question))
    .sort((a, b) => rank(a) - rank(b));
  return [
    ...asks.map((ask): Need => ({ kind: "ask", ask: askOf(ask) })),
    ...listed.map((card): Need => ({ kind: "item", card })),
  ];
}

function agentsOf({ items, messages, inboxes, unread }: HeldContents): BoardView["agents"] {
  const counts = new Map<string, number>();
  for (const { to } of unread) counts.set(to, (counts.get(to) ?? 0) + 1);

  const names = new Set<string | null>(inboxes.map(({ agent }) => agent));
  for (const { assignee, reviewer, history } of items) {
    names.add(assignee).add(reviewer);
    // A run signs its own moves, but is no agent.
    for (const { by } of history) if (by !== RUN_MOVER) names.add(by);
  }
  for (const { from } of messages) names.add(from);
  const agents = [...names].filter((name): name is string => AGENT_NAME.test(name ?? "") && name !== HUMAN).sort();
  return [HUMAN, ...agents].map((name) => ({ name, unread: counts.get(name) ?? 0 }));
}

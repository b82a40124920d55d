import { type Given, optional } from "../../fields/field";
import { milliseconds } from "../../fields/values";
import { BOARD_STATES, type BoardItem, type BoardState } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { currentDate } from "../clock";
import { openAsks } from "../mail/asks";
import { NOW, operation } from "../operation";
import { lookUpAmong, unmetDependencies } from "../rules/dependencies";
import { isClosed, isUnderWay, latestMove, workerOf } from "../rules/history";
import { type Landing, landingsOn } from "../rules/landing";
import { nextMoveOn } from "../rules/next-move";
import { hasLiveRun } from "../rules/run-rules";
import { HUMAN } from "../rules/states";
import { type Contents, readContents, readOpenContents, unattendedMail } from "./contents";
import { matchesFilter, STATUS_FILTER } from "./status";

export const RECENTLY_FINISHED = 5;
const DEFAULT_STALE_AFTER_MS = 2 * 60 * 60 * 1000;

const OVERVIEW_FIELDS = {
  ...STATUS_FILTER,
  /** Work under way with no move, comment or message for this long may be stale. */
  staleAfterMs: {
    ...optional(milliseconds("stale-after", "time"), "call work stale after this long, such as 30m (default: 2h)"),
    typedAs: "stale-after",
  },
  now: NOW,
};

export type OverviewInput = Given<typeof OVERVIEW_FIELDS>;

export interface Activity {
  item: number;
  title: string;
  state: BoardState;
  agent: string | null;
  since: string;
}

export interface Waiting {
  /** Null when an item with no assignee waits. */
  from: string | null;
  on: string;
  item: number | null;
  since: string;
  /** The ask's subject, or the item's title. */
  about: string;
  /** The ask's number in the inbox of `on`. */
  ask?: number;
}

/** Who does what, and who waits on whom. */
export interface Overview {
  /** Closed items are not among the blocked ones. */
  counts: Record<BoardState, number> & { closed?: number };
  active: Activity[];
  waiting: Waiting[];
  /** `since` is when the oldest unread message was sent. */
  unread: { agent: string; count: number; since: string }[];
  stale: Activity[];
  /** `waitsFor` lists the dependencies that are not met yet. `landing` says whether a run's work is on its base branch. */
  items: { item: BoardItem; waitsFor: number[]; landing?: Landing }[];
}

export const readOverview = operation(
  OVERVIEW_FIELDS,
  (board, input): Overview => withLandings(board, overviewOf(readContents(readBoard(board)), input)),
);

/** The same, but `items` may leave out all finished items except the newest few. They are counted all the same. */
export const readRecentOverview = operation(OVERVIEW_FIELDS, (board, input): Overview => {
  // The index does not know whose a finished item was.
  if (input.agent || input.states?.some((state) => state === "approved" || state === "blocked")) {
    return readOverview(board, input);
  }
  const contents = readOpenContents(readBoard(board), { newestFinished: RECENTLY_FINISHED, leftToMerge: true });
  const counted = input.states ? { ...contents, leftOut: { approved: 0, closed: 0 } } : contents;
  return withLandings(board, overviewOf(counted, input));
});

function withLandings(board: Board, overview: Overview): Overview {
  const landingOf = landingsOn(board);
  for (const entry of overview.items) {
    const landing = landingOf(entry.item);
    if (landing) entry.landing = landing;
  }
  return overview;
}

export function overviewOf(contents: Contents, input: OverviewInput = {}): Overview {
  const lookUp = lookUpAmong(contents.items);
  const items = contents.items.filter((item) => matchesFilter(item, input));
  const shownIds = new Set(items.map(({ id }) => id));
  const concerns = (...names: (string | null)[]): boolean => !input.agent || names.includes(input.agent);
  const counts = Object.fromEntries(
    BOARD_STATES.map((state) => [state, items.filter((item) => item.state === state && !isClosed(item)).length]),
  );
  const closed = items.filter(isClosed).length + (contents.leftOut?.closed ?? 0);
  const approved = (counts.approved ?? 0) + (contents.leftOut?.approved ?? 0);
  return {
    counts: { ...(counts as Overview["counts"]), approved, ...(closed > 0 && { closed }) },
    active: items
      .filter(({ state }) => state === "in-progress")
      .map((item) => activityOf(item, workerOf(item), enteredAt(item))),
    waiting: waitsIn(contents).filter(
      ({ from, on, item }) => concerns(from, on) && (!input.states || shownIds.has(item ?? 0)),
    ),
    unread: unreadByAgent(contents).filter(({ agent }) => concerns(agent)),
    stale: staleWork(contents, input).filter(({ item }) => shownIds.has(item)),
    items: items.map((item) => ({
      item,
      waitsFor: item.state === "approved" || isClosed(item) ? [] : unmetDependencies(item, lookUp),
    })),
  };
}

/** Open asks, and items that wait for someone other than their assignee with no ask that says so. Oldest first. */
function waitsIn({ items, messages }: Contents): Waiting[] {
  const lookUp = lookUpAmong(items);
  const waits: Waiting[] = openAsks(messages, lookUp).map(({ from, to, item, at, subject, number }) => ({
    from,
    on: to,
    item,
    since: at,
    about: subject,
    ask: number,
  }));
  const asked = new Set(waits.flatMap(({ on, item }) => [`${on} ${item}`, `${item}`]));
  for (const item of items) {
    const from = workerOf(item);
    const blocker = item.state === "todo" && from ? lookUp(unmetDependencies(item, lookUp)[0] ?? 0) : undefined;
    const on = nextMoveOn(blocker ?? item, lookUp)?.agent;
    // A review with no reviewer falls to the person, unless the worker has asked someone else about the item.
    const isAsked = asked.has(on === HUMAN && !hasLiveRun(item) ? `${item.id}` : `${on} ${item.id}`);
    if (!on || on === from || isAsked) continue;
    waits.push({
      from,
      on,
      item: item.id,
      since: enteredAt(item),
      about: blocker ? `${item.title} (after #${blocker.id})` : item.title,
    });
  }
  return waits.sort((a, b) => Date.parse(a.since) - Date.parse(b.since));
}

function unreadByAgent(contents: Contents): Overview["unread"] {
  const byAgent = new Map<string, Overview["unread"][number]>();
  for (const { to: agent, at } of unattendedMail(contents)) {
    const { count = 0, since = at } = byAgent.get(agent) ?? {};
    byAgent.set(agent, { agent, count: count + 1, since });
  }
  return [...byAgent.values()];
}

function staleWork({ items, messages }: Contents, input: OverviewInput): Activity[] {
  const lookUp = lookUpAmong(items);
  const threshold = currentDate(input).getTime() - (input.staleAfterMs ?? DEFAULT_STALE_AFTER_MS);
  const lastWord = new Map<number | null, string>();
  for (const { item, at } of messages) if (at > (lastWord.get(item) ?? "")) lastWord.set(item, at);
  const asks = openAsks(messages, lookUp);
  return items
    .filter(isUnderWay)
    .map((item) => {
      const since = [item.updatedAt, lastWord.get(item.id) ?? ""].sort()[1] as string;
      const mover = nextMoveOn(item, lookUp)?.agent ?? workerOf(item);
      // An agent that waits for an answer is not the one who has gone quiet.
      const asked = asks.find((ask) => ask.item === item.id && ask.from === mover)?.to;
      return activityOf(item, asked ?? mover, since);
    })
    .filter(({ since }) => Date.parse(since) <= threshold);
}

function activityOf({ id, title, state }: BoardItem, agent: string | null, since: string): Activity {
  return { item: id, title, state, agent, since };
}

function enteredAt(item: BoardItem): string {
  return latestMove(item)?.at ?? item.createdAt;
}

import path from "node:path";
import type { MessageSummary } from "../../core/asks";
import type { Contents } from "../../core/contents";
import { type Activity, overviewOf, type Waiting } from "../../core/overview";
import { HUMAN } from "../../core/states";
import { matchesFilter } from "../../core/status";
import type { Board } from "../../store/board";
import { AGENT_NAME } from "../../store/inbox-files";
import { BOARD_STATES, type BoardItem, type BoardState } from "../../store/item-format";
import { findRun } from "../../store/run-files";
import { readBoard } from "../../store/snapshot";
import type { HeldContents } from "../live-board";
import { type Card, cardOf } from "./card";
import { searchFor } from "./search";

/** The start of a list. */
export interface Some<T> {
  total: number;
  shown: T[];
}

export type Need = { kind: "ask"; ask: MessageSummary } | { kind: "run" | "review"; card: Card };

export interface BoardView {
  project: string;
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
  const isFound = searchFor(search, contents.messages);
  const found = contents.items.filter((item) => matchesFilter(item, { agent }) && isFound(item));
  return {
    project: path.basename(board.project),
    itemCount: contents.items.length,
    needs: some(needsAmong(board, open.items, contents)),
    waiting: some(waiting.filter(({ on }) => on !== HUMAN)),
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

function needsAmong(board: Board, items: BoardItem[], contents: HeldContents): Need[] {
  const asks = contents.asks.filter(({ to }) => to === HUMAN);
  const decisions = items.flatMap((item) => {
    const kind = needOf(board, item, asks);
    return kind ? { kind, card: cardOf(item, contents) } : [];
  });
  // A request to review a commit is settled by the verdict, so it needs no line of its own.
  const inReview = new Set(decisions.filter(({ kind }) => kind === "review").map(({ card }) => card.id));
  const questions = asks.filter(({ item, commit }) => !(commit && inReview.has(item ?? 0)));
  return [...questions.map((ask): Need => ({ kind: "ask", ask })), ...decisions];
}

/** A run's question is an ask, which is listed already. */
function needOf(
  board: Board,
  { id, run, state, reviewer }: BoardItem,
  asks: MessageSummary[],
): "run" | "review" | undefined {
  if (run?.status === "blocked") return "run";
  if (run?.status === "waiting") {
    const snapshot = readBoard(board);
    const question = snapshot.tolerating(() => findRun(snapshot, id))?.ask;
    return asks.some(({ number }) => number === question?.number) ? undefined : "run";
  }
  const wantsVerdict = state === "ready-for-review" && (reviewer === HUMAN || (!reviewer && !run));
  return wantsVerdict ? "review" : undefined;
}

function agentsOf({ items, messages, inboxes }: Contents): BoardView["agents"] {
  const unread = new Map(inboxes.map((inbox) => [inbox.agent, inbox.unread]));
  const names = new Set<string | null>(unread.keys());
  for (const { assignee, reviewer } of items) names.add(assignee).add(reviewer);
  for (const { from } of messages) names.add(from);
  const agents = [...names].filter((name): name is string => AGENT_NAME.test(name ?? "") && name !== HUMAN).sort();
  return [HUMAN, ...agents].map((name) => ({ name, unread: unread.get(name) ?? 0 }));
}

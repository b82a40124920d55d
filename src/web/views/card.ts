import type { MessageSummary } from "../../core/rules/asks";
import { unmetDependencies } from "../../core/rules/dependencies";
import { latestMove, reviewedCommit, workerOf } from "../../core/rules/history";
import { applyMove } from "../../core/rules/move-rules";
import { HUMAN, isBoardVerdict, nextBoardStates } from "../../core/rules/states";
import { type BriefItem, briefOf } from "../../core/views/status";
import { WarlockError } from "../../errors";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import type { HeldContents } from "../live-board";

export interface Card extends BriefItem {
  /** The assignee, else whoever started it. */
  worker: string | null;
  /** When it entered its state. */
  since: string;
  /** Where the person can move it, if need be by overriding a rule. */
  next: BoardState[];
  /** The dependencies that are not met yet. */
  waitsFor: number[];
  /** The open asks about it. */
  asks: Pick<MessageSummary, "from" | "to" | "number" | "subject" | "commit">[];
  /** Those of them that ask the person for the review, and that the verdict answers. */
  requests: Card["asks"];
  /** The commit under review, or the one approved. */
  commit: string | undefined;
}

export function cardOf(item: BoardItem, contents: HeldContents): Card {
  const asks = contents.asks
    .filter((ask) => ask.item === item.id)
    .map(({ from, to, number, subject, commit }) => ({ from, to, number, subject, commit }));
  return {
    ...briefOf(item),
    worker: workerOf(item),
    since: latestMove(item)?.at ?? item.createdAt,
    next: nextBoardStates(item.state).filter((state) => mayMove(item, state)),
    waitsFor: item.state === "approved" ? [] : unmetDependencies(item, contents.lookUp),
    asks,
    requests: requestsAmong(asks, item),
    commit: reviewedCommit(item),
  };
}

/** An ask that names a commit, or else the worker's only one. Any other is a question, which needs its own answer. */
function requestsAmong(asks: Card["asks"], item: BoardItem): Card["asks"] {
  const toPerson = item.state === "ready-for-review" ? asks.filter(({ to }) => to === HUMAN) : [];
  const offers = toPerson.filter(({ commit }) => commit !== undefined);
  const workers = toPerson.filter(({ from }) => from === workerOf(item));
  return offers.length === 0 && workers.length === 1 ? workers : offers;
}

/** Asks the rules themselves, by making the move on a copy. Dependencies can be overridden, so none is looked up. */
function mayMove(item: BoardItem, to: BoardState): boolean {
  const move = { to, by: HUMAN, at: "", note: null, commit: reviewedCommit(item), sent: isBoardVerdict(to) };
  try {
    applyMove(item, move, () => undefined);
    return true;
  } catch (error) {
    return error instanceof WarlockError && error.details.overridable === true;
  }
}

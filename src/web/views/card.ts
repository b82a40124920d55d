import type { MessageSummary } from "../../core/asks";
import { unmetDependencies } from "../../core/dependencies";
import { latestMove, reviewedCommit, workerOf } from "../../core/history";
import { applyMove } from "../../core/move-rules";
import { HUMAN, isBoardVerdict, nextBoardStates } from "../../core/states";
import { type BriefItem, briefOf } from "../../core/status";
import { WarlockError } from "../../errors";
import type { BoardItem, BoardState } from "../../store/item-format";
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
  /** The commit under review, or the one approved. */
  commit: string | undefined;
}

export function cardOf(item: BoardItem, { asks, lookUp }: HeldContents): Card {
  return {
    ...briefOf(item),
    worker: workerOf(item),
    since: latestMove(item)?.at ?? item.createdAt,
    next: nextBoardStates(item.state).filter((state) => mayMove(item, state)),
    waitsFor: item.state === "approved" ? [] : unmetDependencies(item, lookUp),
    asks: asks
      .filter((ask) => ask.item === item.id)
      .map(({ from, to, number, subject, commit }) => ({ from, to, number, subject, commit })),
    commit: reviewedCommit(item),
  };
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

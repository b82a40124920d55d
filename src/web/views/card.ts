import type { MessageSummary } from "../../core/asks";
import { latestMove, reviewedCommit } from "../../core/history";
import { nextBoardStates } from "../../core/states";
import { type BriefItem, briefOf } from "../../core/status";
import type { BoardItem, BoardState } from "../../store/item-format";

export interface Card extends BriefItem {
  /** When it entered its state. */
  since: string;
  next: BoardState[];
  /** The dependencies that are not met yet. */
  waitsFor: number[];
  /** The open asks about it. */
  asks: Pick<MessageSummary, "to" | "number">[];
  /** The commit under review, or the one approved. */
  commit: string | undefined;
}

export function cardOf(item: BoardItem, waitsFor: number[], openAsks: MessageSummary[]): Card {
  return {
    ...briefOf(item),
    since: latestMove(item)?.at ?? item.createdAt,
    next: nextBoardStates(item.state),
    waitsFor,
    asks: openAsks.filter((ask) => ask.item === item.id).map(({ to, number }) => ({ to, number })),
    commit: reviewedCommit(item),
  };
}

import { asksAnsweredByVerdict, isReviewRequest, type MessageSummary } from "../../core/mail/asks";
import { unmetDependencies } from "../../core/rules/dependencies";
import { isClosed, latestMove, reviewedCommit, workerOf } from "../../core/rules/history";
import { type Landing, landingInWords, landingsOn } from "../../core/rules/landing";
import { applyMove, closedObjection } from "../../core/rules/move-rules";
import { isFinished } from "../../core/rules/run-rules";
import { marksOfAsk, marksOfItem, marksOfLatestAsk, type Seen } from "../../core/rules/seen";
import { HUMAN, isBoardVerdict, nextBoardStates } from "../../core/rules/states";
import { type BriefItem, briefOf } from "../../core/views/status";
import { WarlockError } from "../../errors";
import { readRun } from "../../runs/operations/view";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import type { HeldContents, HeldMessage } from "../held-contents";
import { pageCaller } from "../person";
import { phaseOf, type RunPhase } from "./run";
import type { Hit } from "./search";

/** An open ask, with the mark that an answer hands back. */
export type Ask = MessageSummary & { seen: Seen };

export interface Card extends BriefItem {
  /** The assignee, else whoever started it. */
  worker: string | null;
  /** Closed, or approved with no live run. */
  isFinished: boolean;
  /** When it entered its state. */
  since: string;
  /** Where the person can move it, if need be by overriding a rule. */
  next: BoardState[];
  /** The dependencies that are not met yet. */
  waitsFor: number[];
  /** The open asks about it. */
  asks: Ask[];
  /** Those of them that ask the person for the review. */
  requests: Ask[];
  /** Those that the person's verdict would close: the requests, or where there is none, each ask to the person. */
  answeredByVerdict: Ask[];
  /** The commit under review, or the one approved. */
  commit: string | undefined;
  phase: RunPhase | undefined;
  /** Whether its proven work is on the base branch, and that in words. */
  landing: (Landing & { words: string }) | undefined;
  seen: Seen;
  hit?: Hit | undefined;
}

export function cardOf(board: Board, item: BoardItem, contents: HeldContents, landingOf = landingsOn(board)): Card {
  const landing = item.run ? undefined : landingOf(item);
  const asks = contents.asks.filter((ask) => ask.item === item.id).map(askOf);
  return {
    ...briefOf(item),
    closed: isClosed(item) ? item.closed : undefined,
    isFinished: isFinished(item),
    worker: workerOf(item),
    since: latestMove(item)?.at ?? item.createdAt,
    next: nextBoardStates(item.state).filter((to) => !closedObjection(item, { to }) && mayMove(item, to)),
    waitsFor: isFinished(item) ? [] : unmetDependencies(item, contents.lookUp),
    asks,
    requests: requestsOn(item, contents).map(askOf),
    answeredByVerdict: asksAnsweredByVerdict(asks, item, HUMAN),
    commit: reviewedCommit(item),
    landing: landing && {
      ...landing,
      words: landingInWords(landing, item.state === "approved" ? undefined : "checked"),
    },
    phase: phaseOfItem(board, item),
    seen: {
      ...marksOfItem(item),
      ...(item.state === "ready-for-review" && marksOfLatestAsk(item.id, contents.messages)),
    },
  };
}

export function askOf({ entry: _entry, ...ask }: HeldMessage): Ask {
  return { ...ask, seen: marksOfAsk(ask) };
}

/** Only at a gate does the item's own file not tell. */
function phaseOfItem(board: Board, { id, run }: BoardItem): RunPhase | undefined {
  if (run?.pause === "base-fix") return run.pause;
  if (run?.status !== "running_gate") return run?.status;
  const recorded = readBoard(board).tolerating(() => readRun(board, id));
  return recorded && phaseOf(recorded);
}

/** The open asks for the person's review of an item. Any other ask is a question, which needs its own answer. */
export function requestsOn(item: BoardItem, { asks }: HeldContents): HeldMessage[] {
  return item.state === "ready-for-review" ? asksAnsweredByVerdict(asks, item, HUMAN).filter(isReviewRequest) : [];
}

/** Asks the rules themselves, by making the move on a copy. Dependencies can be overridden, so none is looked up. */
function mayMove(item: BoardItem, to: BoardState): boolean {
  const move = {
    to,
    by: HUMAN,
    at: "",
    note: null,
    commit: reviewedCommit(item),
    comesWithMessage: isBoardVerdict(to),
  };
  try {
    applyMove(item, move, { lookUp: () => undefined, caller: pageCaller() });
    return true;
  } catch (error) {
    return error instanceof WarlockError && error.details.overridable === true;
  }
}

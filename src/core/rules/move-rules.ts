import { notAllowed } from "../../errors";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import type { Caller } from "../caller";
import { type ItemLookup, listIds, lookUpOn, unmetDependencies } from "./dependencies";
import { flowOf } from "./flows";
import {
  commitOfferedEarly,
  commitUnderReview,
  hasSupersededOffer,
  isClosed,
  latestMove,
  latestOffer,
  withEntry,
  workerOf,
} from "./history";
import { checkRunAllowsMove, hasLiveRun } from "./run-rules";
import { HUMAN, isBoardVerdict, nextBoardStates, RUN_MOVER } from "./states";

export interface Move {
  to: BoardState;
  by: string | null;
  at: string;
  note: string | null;
  commit?: string | undefined;
  force?: boolean | undefined;
  /** The move is a verdict that `send` makes. */
  comesWithMessage?: boolean | undefined;
  /** The mover has not read the message that offers the commit under review. */
  hasMissedOffer?: boolean | undefined;
  /** The move is `submit`'s. During a review it offers the work again, and the state stays. */
  requested?: boolean | undefined;
}

/** What the rules need to know beyond the item and its move. */
export interface Surroundings {
  lookUp: ItemLookup;
  /** A function, since the answer may have to come from git. */
  flowOf?(item: BoardItem): string | undefined;
  caller?: Caller;
}

export function surroundingsOf(change: Change, caller: Caller): Surroundings {
  return { lookUp: lookUpOn(change), flowOf: (item) => flowOf(change.board, item), caller };
}

/** The item after a move from outside its run, or WL7403. Every rule about moves is here. */
export function applyMove(item: BoardItem, move: Move, surroundings: Surroundings): BoardItem {
  checkRunAllowsMove(item, move);
  if (!(move.requested && item.state === move.to)) checkTransition(item, move.to);

  const commit = commitOfMove(item, move);
  const objection =
    roleObjection(item, move, surroundings.caller) ??
    closedObjection(item, move) ??
    dependencyObjection(item, move, surroundings.lookUp) ??
    flowObjection(item, move, surroundings);
  if (objection && !move.force) throw notAllowed(objection, { kind: "force", over: "rule" });

  const { closed: _reopened, ...open } = item;
  return withEntry(open, move.to, { ...move, commit, forced: objection !== undefined });
}

function checkTransition(item: BoardItem, to: BoardState): void {
  if (nextBoardStates(item.state).includes(to)) return;
  const allowed = isClosed(item) ? ["todo"] : nextBoardStates(item.state);
  const last = latestMove(item);
  const mover = last?.from && last.by ? ` (moved there by ${last.by})` : "";
  const state = isClosed(item) ? "closed" : item.state;
  const refusal = item.state === to ? `is already ${state}${mover}` : `is ${state}${mover} and cannot move to ${to}`;
  throw notAllowed(
    `Item ${item.id} ${refusal}. Allowed: ${allowed.join(", ")}.`,
    // An agent that answers an old request must not be led to reopen finished work.
    isBoardVerdict(to)
      ? `It is not under review, so it needs no verdict. See \`board log ${item.id}\`.`
      : `For example: board status ${item.id} ${allowed[0]}`,
  );
}

export function dependencyObjection(item: BoardItem, { to }: Pick<Move, "to">, lookUp: ItemLookup): string | undefined {
  const isStart = to === "in-progress" && (item.state === "todo" || item.state === "blocked");
  const unmet = isStart ? unmetDependencies(item, lookUp) : [];
  return unmet.length > 0
    ? `Item ${item.id} waits until ${listIds(unmet)} ${unmet.length > 1 ? "are" : "is"} approved.`
    : undefined;
}

export function closedObjection(item: BoardItem, { to }: Pick<Move, "to">): string | undefined {
  return isClosed(item) && to !== "todo" ? `Item ${item.id} is closed. Moving it to todo opens it again.` : undefined;
}

function roleObjection(item: BoardItem, { to, by }: Move, caller: Caller = {}): string | undefined {
  const [role, deed] = isBoardVerdict(to)
    ? (["reviewer", "gives its verdict"] as const)
    : (["assignee", "moves it to ready-for-review"] as const);
  // With no reviewer named, anyone may judge. But a worker that `submit` had ask the person does not answer in their place.
  const mayBeWorker = by === null || by === workerOf(item);
  const asked = isBoardVerdict(to) && mayBeWorker && latestOffer(item)?.requested ? HUMAN : null;
  const entitled = isBoardVerdict(to) || to === "ready-for-review" ? (item[role] ?? asked) : null;
  if (!entitled || by === entitled) return undefined;

  const rule = `Only ${entitled}, the ${role} of item ${item.id}, ${deed}`;
  if (by !== null) return `${rule}; you are ${by}.`;
  // A person or a script may go unnamed. An agent that did could approve its own work, with no trace.
  if (caller.agentSign) throw notAllowed(`${rule}, so say who you are.`, "Add --by <agent>, or set WARLOCK_AGENT.");
  return undefined;
}

function flowObjection(item: BoardItem, { to }: Move, { flowOf }: Surroundings): string | undefined {
  if (hasLiveRun(item) || (to !== "ready-for-review" && to !== "approved")) return undefined;
  // A flow with no review step ends by handing the item to its reviewer, who may then approve it.
  const offer = latestOffer(item);
  if (to === "approved" && (offer?.by === RUN_MOVER || offer?.forced)) return undefined;

  const flow = flowOf?.(item);
  return (
    flow && `Item ${item.id} has the flow ${flow}, so it reaches ${to} only through its run, which taking it starts.`
  );
}

function commitOfMove(item: BoardItem, move: Move): string | undefined {
  const { to, commit: named } = move;
  if (to === "ready-for-review" && !move.requested) return named ?? commitOfferedEarly(item);
  const underReview = isBoardVerdict(to) ? commitUnderReview(item) : undefined;
  if (!underReview) return named;

  const advice = { kind: "name-commit", commit: underReview } as const;
  if (named && named !== underReview)
    throw notAllowed(`The commit under review for item ${item.id} is ${underReview}, not ${named}.`, advice);
  if (!named && !hasLiveRun(item) && (move.hasMissedOffer || hasSupersededOffer(item))) {
    throw notAllowed(
      `A newer commit of item ${item.id} was offered before your verdict, so say which you reviewed. The one under review is ${underReview}.`,
      advice,
    );
  }
  return underReview;
}

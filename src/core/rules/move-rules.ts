import { notAllowed } from "../../errors";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { type ItemLookup, listIds, unmetDependencies } from "./dependencies";
import { commitUnderReview, hasSupersededOffer, latestMove, withEntry } from "./history";
import { isBoardVerdict, nextBoardStates } from "./states";

export interface Move {
  to: BoardState;
  by: string | null;
  at: string;
  note: string | null;
  commit?: string | undefined;
  force?: boolean | undefined;
  /** The move is a verdict that comes with its message. */
  sent?: boolean | undefined;
  /** The mover has missed the message that offers the commit under review. */
  isBehind?: boolean | undefined;
}

/** The item after a move from outside its run, or WL7403. Every rule about moves is here. */
export function applyMove(item: BoardItem, move: Move, lookUp: ItemLookup): BoardItem {
  if (item.run) checkRunAllows(item, move);
  checkTransition(item, move.to);
  const commit = isBoardVerdict(move.to) ? commitOfVerdict(item, move) : move.commit;
  const objection = roleObjection(item, move) ?? dependencyObjection(item, move, lookUp);
  if (objection && !move.force) {
    throw notAllowed(objection, { kind: "force", over: "rule" });
  }
  return withEntry(item, move.to, { ...move, commit, forced: objection !== undefined });
}

function checkTransition(item: BoardItem, to: BoardState): void {
  const allowed = nextBoardStates(item.state);
  if (allowed.includes(to)) return;
  const last = latestMove(item);
  const mover = last?.from && last.by ? ` (moved there by ${last.by})` : "";
  const refusal = item.state === to ? `is already ${to}${mover}` : `is ${item.state}${mover} and cannot move to ${to}`;
  throw notAllowed(
    `Item ${item.id} ${refusal}. Allowed: ${allowed.join(", ")}. For example: board status ${item.id} ${allowed[0]}`,
  );
}

export function dependencyObjection(item: BoardItem, { to }: Pick<Move, "to">, lookUp: ItemLookup): string | undefined {
  const isStart = to === "in-progress" && (item.state === "todo" || item.state === "blocked");
  const unmet = isStart ? unmetDependencies(item, lookUp) : [];
  return unmet.length > 0
    ? `Item ${item.id} waits until ${listIds(unmet)} ${unmet.length > 1 ? "are" : "is"} approved.`
    : undefined;
}

function roleObjection({ id, assignee, reviewer }: BoardItem, { to, by }: Move): string | undefined {
  if (by === null) return undefined;
  if (isBoardVerdict(to) && reviewer && by !== reviewer) {
    return `Only ${reviewer}, the reviewer of item ${id}, gives its verdict; you are ${by}.`;
  }
  if (to === "ready-for-review" && assignee && by !== assignee) {
    return `Only ${assignee}, the assignee of item ${id}, moves it to ready-for-review; you are ${by}.`;
  }
  return undefined;
}

function commitOfVerdict(item: BoardItem, { commit: named, isBehind }: Move): string | undefined {
  const underReview = commitUnderReview(item);
  if (named && underReview && named !== underReview) {
    throw notAllowed(
      `The commit under review for item ${item.id} is ${underReview}, not ${named}. Review that one, and give --commit ${underReview}.`,
    );
  }
  if (!named && underReview && !item.run && (isBehind || hasSupersededOffer(item))) {
    throw notAllowed(
      `A newer commit of item ${item.id} was offered before your verdict, so say which you reviewed: add --commit <rev>. The one under review is ${underReview}.`,
    );
  }
  return named ?? underReview;
}

function checkRunAllows(item: BoardItem, move: Move): void {
  const { id, reviewer, run } = item;
  if (!(move.sent && reviewer !== null && move.by === reviewer && !move.force)) {
    throw notAllowed(
      `Item ${id} has a live run, which moves it; only its reviewer's \`board send --verdict\`, unforced, counts from outside. See \`board run next ${id}\`.`,
    );
  }
  if (run?.byProgram && move.to === "approved") {
    throw notAllowed(
      `The project's review.command reviews item ${id}, and nobody approves in its place. See \`board run next ${id}\`.`,
    );
  }
  if (run?.superseded && move.commit === undefined) {
    throw notAllowed(
      `Item ${id} was sent for review again before you answered, so say which request you mean: add --re <its number> or --commit <the commit you reviewed>.`,
    );
  }
}

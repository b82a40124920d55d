import type { BoardHistoryEntry, BoardItem } from "../../store/items/item-format";
import { HUMAN, isBoardVerdict, RUN_MOVER } from "./states";

type EntryFields = Omit<BoardHistoryEntry, "from" | "to">;

/** The item in `state`, with the entry that says so. The same state makes it a comment or an edit. */
export function withEntry(item: BoardItem, state: BoardItem["state"], fields: EntryFields): BoardItem {
  const { by, at, note, commit, forced, edited, earlier, requested, closed } = fields;
  const added = Object.entries({ commit, forced, edited, earlier, requested, closed }).filter(([, value]) => value);
  const entry = { from: item.state, to: state, by, at, note, ...Object.fromEntries(added) };
  return { ...item, state, updatedAt: at, history: [...item.history, entry] };
}

/** As against a comment or an edit, which leaves the state as it is. */
export function isMove({ from, to }: BoardHistoryEntry): boolean {
  return from !== to;
}

/** The move that brought the item to its present state. */
export function latestMove(item: BoardItem): BoardHistoryEntry | undefined {
  return item.history.findLast(isMove);
}

/** The latest move to `ready-for-review`, or the worker's offer of a newer commit since. */
export function latestOffer(item: BoardItem): BoardHistoryEntry | undefined {
  if (item.state !== "ready-for-review") return undefined;
  return item.history.findLast((entry) => isMove(entry) || entry.commit !== undefined || entry.requested);
}

export function commitUnderReview(item: BoardItem): string | undefined {
  return latestOffer(item)?.commit;
}

/** The commit that the worker named in a message during this round of work, before moving the item to review. */
export function commitOfferedEarly({ history }: BoardItem): string | undefined {
  const roundStart = history.findLastIndex(({ from, to }) => from === "ready-for-review" || to === "todo");
  return history.slice(roundStart + 1).findLast((entry) => !isMove(entry) && entry.commit)?.commit;
}

export function latestVerdict({ history }: BoardItem): BoardHistoryEntry | undefined {
  return history.findLast(isVerdictEntry);
}

function isVerdictEntry({ from, to }: BoardHistoryEntry): boolean {
  return from === "ready-for-review" && isBoardVerdict(to);
}

/** Several commits were offered since the last verdict, so a verdict that names none could mean either. */
export function hasSupersededOffer({ history }: BoardItem): boolean {
  const lastVerdict = history.findLastIndex(isVerdictEntry);
  const offers = history.slice(lastVerdict + 1).filter(({ to, commit }) => to === "ready-for-review" && commit);
  return new Set(offers.map(({ commit }) => commit)).size > 1;
}

/** Who does the work: the assignee, else whoever started it. Someone who only unblocks or reopens it does not take it over. */
export function workerOf({ assignee, reviewer, state, history }: BoardItem): string | null {
  if (assignee !== null || state === "todo") return assignee;
  let worker: string | null = null;
  for (const { from, to, by } of history) {
    if (from === "in-progress" && to === "todo") worker = null;
    if (to !== "in-progress" || from === to || by === null || by === RUN_MOVER) continue;
    const takesOver = (from === "todo" || from === "changes-requested") && by !== HUMAN && by !== reviewer;
    if (worker === null || takesOver) worker = by;
  }
  return worker;
}

/** Warlock.js or a hand edit can move a closed item and leave its `closed` key behind. */
export function isClosed({ closed, state }: Pick<BoardItem, "closed" | "state">): boolean {
  return closed !== undefined && state === "blocked";
}

/** When the item was last closed, or "" if never. Mail from before then is settled, even if the item is opened again. */
export function lastClosedAt(item: BoardItem | undefined): string {
  return item?.history.findLast(({ closed }) => closed)?.at ?? "";
}

export function isUnderWay({ state }: BoardItem): boolean {
  return state === "in-progress" || state === "ready-for-review" || state === "changes-requested";
}

/** The commit that an approval covers, or the one under review. */
export function reviewedCommit(item: BoardItem): string | undefined {
  return item.state === "approved" ? latestMove(item)?.commit : commitUnderReview(item);
}

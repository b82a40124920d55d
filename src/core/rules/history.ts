import type { BoardHistoryEntry, BoardItem } from "../../store/items/item-format";
import { isBoardVerdict } from "./states";

type EntryFields = Omit<BoardHistoryEntry, "from" | "to">;

/** The item in `state`, with the entry that says so. The same state makes it a comment or an edit. */
export function withEntry(item: BoardItem, state: BoardItem["state"], fields: EntryFields): BoardItem {
  const { by, at, note, commit, forced, edited } = fields;
  const entry = {
    from: item.state,
    to: state,
    by,
    at,
    note,
    ...(commit && { commit }),
    ...(forced && { forced }),
    ...(edited && { edited }),
  };
  return { ...item, state, updatedAt: at, history: [...item.history, entry] };
}

/** The move that brought the item to its present state. */
export function latestMove(item: BoardItem): BoardHistoryEntry | undefined {
  return item.history.findLast((entry) => entry.from !== entry.to);
}

/** The commit named by the latest move to `ready-for-review`, or offered by the assignee since. */
export function commitUnderReview(item: BoardItem): string | undefined {
  if (item.state !== "ready-for-review") return undefined;
  return item.history.findLast((entry) => entry.commit !== undefined || entry.from !== entry.to)?.commit;
}

/** Several commits were offered since the last verdict, so a verdict that names none could mean either. */
export function hasSupersededOffer({ history }: BoardItem): boolean {
  const lastVerdict = history.findLastIndex(({ from, to }) => from === "ready-for-review" && isBoardVerdict(to));
  const offers = history.slice(lastVerdict + 1).filter(({ to, commit }) => to === "ready-for-review" && commit);
  return new Set(offers.map(({ commit }) => commit)).size > 1;
}

/** Who does the work: the assignee, else whoever started it. */
export function workerOf({ assignee, state, history }: BoardItem): string | null {
  if (assignee !== null || state === "todo") return assignee;
  return history.findLast(({ from, to }) => to === "in-progress" && from !== to)?.by ?? null;
}

/** The commit that an approval covers, or the one under review. */
export function reviewedCommit(item: BoardItem): string | undefined {
  return item.state === "approved" ? latestMove(item)?.commit : commitUnderReview(item);
}

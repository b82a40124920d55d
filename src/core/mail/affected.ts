import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { appendMessage, asAgentName } from "../../store/mail/inbox-files";
import { isUnderWay, workerOf } from "../rules/history";
import { hasLiveRun, reviewerOf } from "../rules/run-rules";
import { UNNAMED_SENDER } from "../rules/states";
import { wasRequested } from "./asks";

/** An edit or a closing, as those who work on the item are told of it. */
interface News {
  by: string | null;
  at: string;
  subject: string;
  body: string;
}

/** Tells the item's worker, the new one too, and a reviewer who has it before them. Whoever made the change knows of it. */
export function tellAffected(
  change: Change,
  before: BoardItem,
  after: BoardItem,
  { by, at, subject, body }: News,
): void {
  if (!isUnderWay(before) && !hasLiveRun(before)) return;
  const isAsked = before.state === "ready-for-review" && (before.reviewer !== null || wasRequested(before));
  const affected = [workerOf(before), workerOf(after), isAsked ? reviewerOf(before) : null].map(asAgentName);

  for (const to of new Set(affected)) {
    if (to === undefined || to === by) continue;
    appendMessage(change, { from: by ?? UNNAMED_SENDER, to, item: before.id, subject, at }, body, null);
  }
}

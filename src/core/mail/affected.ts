import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { appendMessage, asAgentName } from "../../store/mail/inbox-files";
import { isUnderWay, workerOf } from "../rules/history";
import { hasLiveRun, reviewerOf } from "../rules/run-rules";
import { UNNAMED_SENDER } from "../rules/states";
import { wasRequested } from "./asks";

/** An edit or a closing, as those who work on the item are told of it. */
interface ItemChangeMail {
  by: string | null;
  at: string;
  subject: string;
  body: string;
}

/** Mails an edit or a closing to the item's old and new worker, and to its reviewer during a review, but not to `by`, who made it. */
export function tellAffected(
  change: Change,
  before: BoardItem,
  after: BoardItem,
  { by, at, subject, body }: ItemChangeMail,
): void {
  if (!isUnderWay(before) && !hasLiveRun(before)) return;
  const isAsked = before.state === "ready-for-review" && (before.reviewer !== null || wasRequested(before));
  const affected = [workerOf(before), workerOf(after), isAsked ? reviewerOf(before) : null].map(asAgentName);

  for (const to of new Set(affected)) {
    if (to === undefined || to === by) continue;
    appendMessage(change, { from: by ?? UNNAMED_SENDER, to, item: before.id, subject, at }, body, null);
  }
}

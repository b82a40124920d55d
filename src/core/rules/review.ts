import { findItem, writeItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import { type BoardMessage, highestSeen, inboxOf, readMessageFile, readMessages } from "../../store/mail/inbox-files";
import type { BoardMessageHead, BoardVerdict } from "../../store/mail/message-format";
import { listNumbered } from "../../store/series/numbering";
import { lookUpOn } from "./dependencies";
import { commitUnderReview, hasSupersededOffer, withEntry, workerOf } from "./history";
import { applyMove } from "./move-rules";
import { HUMAN } from "./states";

// What a message does to the item that it is about.

export type SenderHead = Omit<BoardMessageHead, "to">;

interface Verdict {
  head: SenderHead;
  verdict: BoardVerdict;
  answered: BoardMessage[];
  force: boolean;
}

export function giveVerdict(change: Change, item: BoardItem, { head, verdict, answered, force }: Verdict): BoardItem {
  const commit = head.commit ?? commitMeant(change, item, head.from, answered);
  const isBehind = !commit && hasMissedOffer(change, item, head.from, answered);
  const move = { to: verdict, by: head.from, at: head.at, note: head.subject, commit, force, sent: true, isBehind };
  return writeItem(change, applyMove(item, move, lookUpOn(change)));
}

/** The agent has seen mail about the item, but the commit under review is named only in mail that it has not. */
export function hasMissedOffer(change: Change, item: BoardItem, agent: string, answered: BoardMessage[] = []): boolean {
  const underReview = commitUnderReview(item);
  if (!underReview) return false;
  const read = change.tolerating(() => highestSeen(change, agent)) ?? 0;
  const mailAbove = (since: number): BoardMessage[] =>
    readMessages(change, agent, since).filter((message) => message.item === item.id);
  const isOffer = ({ commit }: BoardMessage): boolean => commit === underReview;
  // First, since it opens only the unread mail.
  if (!mailAbove(read).some(isOffer)) return false;
  const seen = mailAbove(0).filter(({ number }) => number <= read || answered.some((one) => one.number === number));
  return seen.length > 0 && !seen.some(isOffer);
}

/** Noted on the item, so that a verdict finds the commit under review without opening any inbox. */
export function offerCommit(change: Change, item: BoardItem, { from, at, subject, commit }: SenderHead): void {
  const isOffer = commit && item.state === "ready-for-review" && from === workerOf(item) && !item.run;
  if (!isOffer || commit === commitUnderReview(item)) return;
  writeItem(change, withEntry(item, item.state, { by: from, at, note: subject, commit }));
}

/** Closing a run's question gives the move back to its agent at once. The run reads the answer at its next command. */
export function closeRunQuestions(change: Change, closed: BoardMessage[]): void {
  for (const { to, number, item: id } of closed) {
    const item = to === HUMAN && id !== null ? findItem(change, id) : undefined;
    if (item?.run?.question !== number) continue;
    writeItem(change, { ...item, run: { ...item.run, status: "agent", question: undefined } });
  }
}

/** The commit of the newest request that the verdict answers, or where it matters, of the newest that its sender has read. */
function commitMeant(change: Change, item: BoardItem, sender: string, answered: BoardMessage[]): string | undefined {
  const isRequest = (message: BoardMessage | undefined): boolean =>
    message?.item === item.id && message.commit !== undefined;
  if (answered.length > 0) return answered.toSorted((a, b) => a.number - b.number).findLast(isRequest)?.commit;
  if (item.run || !hasSupersededOffer(item)) return undefined;
  for (const entry of listNumbered(change, inboxOf(sender), 0, highestSeen(change, sender)).reverse()) {
    const message = change.tolerating(() => readMessageFile(change, sender, entry));
    if (isRequest(message)) return message?.commit;
  }
  return undefined;
}

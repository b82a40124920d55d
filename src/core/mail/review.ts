import { notAllowed, quoted } from "../../errors";
import { writeItem } from "../../store/items/item-files";
import type { BoardHistoryEntry, BoardItem } from "../../store/items/item-format";
import type { Change } from "../../store/journal/change";
import {
  asAgentName,
  type BoardMessage,
  highestSeen,
  inboxOf,
  readMessageFile,
  readMessages,
} from "../../store/mail/inbox-files";
import type { BoardMessageHead, BoardVerdict } from "../../store/mail/message-format";
import { recallNumbered } from "../../store/series/numbering";
import type { Caller } from "../caller";
import {
  commitOfferedEarly,
  commitUnderReview,
  hasSupersededOffer,
  isMove,
  isUnderWay,
  latestVerdict,
  withEntry,
  workerOf,
} from "../rules/history";
import { applyMove, surroundingsOf } from "../rules/move-rules";
import { checkSpeaksForPerson, hasLiveRun, reviewerOf } from "../rules/run-rules";
import { HUMAN } from "../rules/states";
import { answeredTest, isOvertaken, isReviewRequest, wasRequested } from "./asks";
import { recentMail } from "./attention";

// What a message does to the item that it is about.

export type SenderHead = Omit<BoardMessageHead, "to">;

interface Verdict {
  head: SenderHead;
  verdict: BoardVerdict;
  answered: BoardMessage[];
  force: boolean;
  caller: Caller;
}

export function giveVerdict(
  change: Change,
  item: BoardItem,
  { head, verdict, answered, force, caller }: Verdict,
): BoardItem {
  checkSpeaksForPerson(item, head.from, caller, "Giving the verdict of human");
  if (verdict === "approved" && !force) checkHasReadEdits(change, item, head.from);
  const commit = head.commit ?? commitMeant(change, item, head.from, answered);
  const move = {
    ...{ to: verdict, by: head.from, at: head.at, note: head.subject, commit, force },
    comesWithMessage: true,
    hasMissedOffer: !commit && hasMissedOffer(change, item, head.from, answered),
  };
  return writeItem(change, applyMove(item, move, surroundingsOf(change, caller)));
}

/** The new assignee of an item that was handed on during its review. The request still tells the reviewer to answer the old one. */
export function successorOf(item: BoardItem, reviewer: string): string[] {
  const successor =
    editsDuringReview(item).some(({ edited }) => edited?.includes("assignee")) && asAgentName(item.assignee);
  return successor && successor !== reviewer ? [successor] : [];
}

/** An approval must not cover a requirement that its giver has not seen. The person sees it on the page, and reads no mail there. */
export function checkHasReadEdits(change: Change, item: BoardItem, reviewer: string): void {
  const edits = editsDuringReview(item).filter(({ edited }) => edited?.includes("body") || edited?.includes("title"));
  if (edits.length === 0 || reviewer === HUMAN) return;
  const unread = readMessages(change, reviewer, highestSeen(change, reviewer));
  if (!unread.some((message) => message.item === item.id && edits.some(({ at }) => at === message.at))) return;
  const fact = `Item ${item.id} was edited during its review, and you have not read of that. Judge the work against the new text.`;
  throw notAllowed(fact, { kind: "read-mail", agent: reviewer });
}

function editsDuringReview(item: BoardItem): BoardHistoryEntry[] {
  const since = item.history.findLastIndex(isMove);
  return item.state === "ready-for-review" ? item.history.slice(since + 1).filter(({ edited }) => edited) : [];
}

/**
 * Whether the item has a request for review, which is then all that a verdict answers: an approval must not read as a yes
 * to "May I drop the old column?". It warns of the questions that stay open.
 */
export function answersRequestOnly(change: Change, item: BoardItem, { from, re = [] }: SenderHead): boolean {
  if (!wasRequested(item) && !commitUnderReview(item)) return false;
  const startedAt = item.history[1]?.at ?? item.createdAt;
  const asksTo = (agent: string): BoardMessage[] =>
    recentMail(change, agent, startedAt).filter((message) => message.ask && message.item === item.id);

  const asks = [...new Set([from, reviewerOf(item) ?? from])].flatMap(asksTo);
  const isOfThisRound = (ask: BoardMessage): boolean => ask.at > (latestVerdict(item)?.at ?? "");
  if (!wasRequested(item) && !asks.some((ask) => isReviewRequest(ask) && isOfThisRound(ask))) return false;

  const questions = asks.filter((ask) => ask.to === from && !isReviewRequest(ask) && !re.includes(ask.number));
  const askers = new Set(questions.flatMap((ask) => asAgentName(ask.from) ?? []));
  const replies = [...(askers.size > 0 ? [from, ...askers] : [])].flatMap((agent) =>
    recentMail(change, agent, startedAt),
  );
  const isAnswered = answeredTest(replies);
  for (const { number, from: asker, subject } of questions
    .filter((ask) => !isAnswered(ask) && !isOvertaken(ask, () => item))
    .reverse()) {
    change.warn(
      `The verdict does not answer ask ${number} from ${asker}, ${quoted(subject)}, which stays open.`,
      `Answer it with --re ${number}.`,
    );
  }
  return true;
}

/** True if the reviewer has read an earlier request, and the message that offers the commit under review is still unread. */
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

/** A commit that the worker names is noted on the item, so that a move or a verdict finds it without opening any inbox. */
export function offerCommit(change: Change, item: BoardItem, { from, at, subject, commit }: SenderHead): void {
  if (!commit || !isUnderWay(item) || from !== workerOf(item) || hasLiveRun(item)) return;
  if (commit === (item.state === "ready-for-review" ? commitUnderReview(item) : commitOfferedEarly(item))) return;
  writeItem(change, withEntry(item, item.state, { by: from, at, note: subject, commit }));
}

/**
 * The commit that a verdict without `--commit` is about: that of the newest message in its `--re`. With no `--re`, if the
 * worker offered several commits, it is the newest one in mail that the reviewer has read.
 */
function commitMeant(change: Change, item: BoardItem, sender: string, answered: BoardMessage[]): string | undefined {
  const offersCommit = (message: BoardMessage | undefined): boolean =>
    message?.item === item.id && message.commit !== undefined;
  if (answered.length > 0) return answered.toSorted((a, b) => a.number - b.number).findLast(offersCommit)?.commit;
  if (hasLiveRun(item) || !hasSupersededOffer(item)) return undefined;
  for (const entry of recallNumbered(change, inboxOf(sender), 0, highestSeen(change, sender)).reverse()) {
    const message = change.tolerating(() => readMessageFile(change, sender, entry));
    if (offersCommit(message)) return message?.commit;
  }
  return undefined;
}

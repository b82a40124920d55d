import { messageKey } from "../../store/index/topics";
import type { BoardItem } from "../../store/items/item-format";
import type { BoardMessage } from "../../store/mail/inbox-files";
import { byTime } from "../clock";
import type { ItemLookup } from "../rules/dependencies";
import { isMove, lastClosedAt, latestOffer } from "../rules/history";
import { hasLiveRun, reviewerOf } from "../rules/run-rules";

/** The time of a hand-written reply that has no `at`. It sorts after every date, so the reply still closes the asks in its `re`. */
const UNDATED = "~";

/** A message without its body and file: all that the views need. */
export type MessageSummary = Omit<BoardMessage, "body" | "file">;

export function summaryOf({ body: _body, file: _file, ...summary }: BoardMessage): MessageSummary {
  return summary;
}

/** An ask for review, as against a question: `submit`'s, or one that names a commit, as a run's does. */
export function isReviewRequest({ ask, request, commit }: MessageSummary): boolean {
  return ask === true && (request === true || commit !== undefined);
}

/** Those of the open asks that a verdict of `agent` on this item would close. */
export function asksAnsweredByVerdict<T extends MessageSummary>(asks: T[], item: BoardItem, agent: string): T[] {
  const about = asks.filter((ask) => ask.item === item.id);
  const hasRequest = wasRequested(item) || about.some(isReviewRequest);
  return about.filter((ask) => ask.to === agent && (!hasRequest || isReviewRequest(ask)));
}

/** Its run or `submit` asked for the present review. */
export function wasRequested(item: BoardItem): boolean {
  return hasLiveRun(item) || latestOffer(item)?.requested === true;
}

/**
 * The asks that still want a reply, oldest first. One closes when its recipient names it with `re` or answers it with a
 * verdict, when its sender withdraws it, and when its item is closed.
 */
export function openAsks<T extends MessageSummary>(messages: T[], lookUp: ItemLookup = () => undefined): T[] {
  const isAnswered = answeredTest(messages);
  return messages.filter((ask) => ask.ask && !isAnswered(ask) && !isOvertaken(ask, lookUp)).sort(byTime);
}

/** Gives the test of whether a later one of `messages` has replied to a message, or withdrawn it. */
export function answeredTest(messages: MessageSummary[]): (message: MessageSummary) => boolean {
  // Times are kept because a deleted inbox gives out its numbers again: a reply to the old message 1 must not close the new one.
  const latestReply = new Map<string, string>();
  const note = (key: string, at: string): void => {
    if (at > (latestReply.get(key) ?? "")) latestReply.set(key, at);
  };
  for (const { from, to, item, at, verdict, re, withdraw, requestOnly } of messages) {
    for (const number of re ?? []) note(messageKey(from, number), at || UNDATED);
    for (const number of withdraw ?? []) note(`${from} withdrew ${messageKey(to, number)}`, at || UNDATED);
    if (verdict && item !== null) note(`${from} answered ${requestOnly ? "the request" : "all"} on ${item}`, at);
  }

  return (message) => {
    const { from, to, number, item, at, ask } = message;
    const sentAt = Number.isNaN(Date.parse(at)) ? "" : at;
    const came = (key: string): boolean => latestReply.has(key) && (latestReply.get(key) as string) >= sentAt;
    if (came(messageKey(to, number))) return true;
    if (!ask) return false;
    return (
      came(`${from} withdrew ${messageKey(to, number)}`) ||
      came(`${to} answered all on ${item}`) ||
      (isReviewRequest(message) && came(`${to} answered the request on ${item}`))
    );
  };
}

/** What became of its item has made the message pointless: the item was closed, or the review that it requests is over. */
export function isOvertaken({ item: id, to, at, request }: MessageSummary, lookUp: ItemLookup): boolean {
  const item = id === null ? undefined : lookUp(id);
  if (!item) return false;
  if (at !== "" && at < lastClosedAt(item)) return true;
  if (!request) return false;
  const isReplaced = item.history.some(
    (entry) => entry.at > at && (entry.requested || isMove(entry) || entry.edited?.includes("reviewer")),
  );
  return isReplaced || item.state !== "ready-for-review" || to !== reviewerOf(item);
}

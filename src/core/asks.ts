import type { BoardMessage } from "../store/inbox-files";
import { byTime } from "./clock";

/** A message without its body and file: all that the views need. */
export type MessageSummary = Omit<BoardMessage, "body" | "file">;

export function summaryOf(message: BoardMessage): MessageSummary {
  const { number, from, to, item, subject, at, verdict, ask, re, withdraw, commit } = message;
  return { number, from, to, item, subject, at, verdict, ask, re, withdraw, commit };
}

/** Names a message across inboxes, as `log --thread` takes it. */
export function messageKey(agent: string, number: number): string {
  return `${agent}/${number}`;
}

/**
 * The asks that still want a reply, oldest first. One closes only when its recipient names it with `re`
 * or later sends a verdict on its item, or when its sender withdraws it.
 */
export function openAsks<T extends MessageSummary>(messages: T[]): T[] {
  const answered = new Set<string>();
  const withdrawn = new Set<string>();
  const latestVerdict = new Map<string, string>();
  for (const { from, to, item, at, verdict, re = [], withdraw = [] } of messages) {
    for (const number of re) answered.add(messageKey(from, number));
    for (const number of withdraw) withdrawn.add(`${from} ${messageKey(to, number)}`);
    const judged = `${from} ${item}`;
    if (verdict && item !== null && at > (latestVerdict.get(judged) ?? "")) latestVerdict.set(judged, at);
  }
  const isOpen = ({ from, to, number, item, at }: T): boolean => {
    const key = messageKey(to, number);
    const verdictAt = latestVerdict.get(`${to} ${item}`);
    return !answered.has(key) && !withdrawn.has(`${from} ${key}`) && (verdictAt === undefined || verdictAt < at);
  };
  return messages.filter((message) => message.ask && isOpen(message)).sort(byTime);
}

import type { BoardMessage } from "../../store/mail/inbox-files";
import { byTime } from "../clock";

/** Sorts after every time: a reply written by hand with none still closes what it names. */
const UNDATED = "~";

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
  // By what was closed, the latest time at which it was. A number comes again after its inbox was deleted.
  const closedAt = new Map<string, string>();
  const close = (key: string, at: string): void => {
    if (at > (closedAt.get(key) ?? "")) closedAt.set(key, at);
  };
  for (const { from, to, item, at, verdict, re, withdraw } of messages) {
    for (const number of re ?? []) close(messageKey(from, number), at || UNDATED);
    for (const number of withdraw ?? []) close(`${from} ${messageKey(to, number)}`, at || UNDATED);
    if (verdict && item !== null) close(`${from} #${item}`, at);
  }
  const isOpen = ({ from, to, number, item, at }: T): boolean => {
    const key = messageKey(to, number);
    const askedAt = Number.isNaN(Date.parse(at)) ? "" : at;
    const closes = (closing: string): boolean => closedAt.has(closing) && (closedAt.get(closing) as string) >= askedAt;
    return !(closes(key) || closes(`${from} ${key}`) || closes(`${to} #${item}`));
  };
  return messages.filter((message) => message.ask && isOpen(message)).sort(byTime);
}

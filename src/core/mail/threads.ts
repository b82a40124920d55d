import { messageKey } from "../../store/index/topics";
import type { MessageSummary } from "./asks";

/** The given messages, and all that are tied to them as replies, withdrawals or copies for other recipients. */
export function threadOf<T extends MessageSummary>(
  messages: T[],
  starts: T[],
  canJoin: (message: T) => boolean = () => true,
): T[] {
  const byKey = new Map(messages.map((message) => [messageKey(message.to, message.number), message]));
  const ties = new Map<T, T[]>();
  const tie = (a: T, b: T): void => void (ties.get(a)?.push(b) ?? ties.set(a, [b]));
  const firstCopies = new Map<string, T>();
  for (const message of messages) {
    const sending = `${message.from} ${message.at} ${message.subject}`;
    const firstCopy = message.at === "" ? undefined : firstCopies.get(sending);
    if (!firstCopy) firstCopies.set(sending, message);
    for (const named of [firstCopy, ...keysNamedBy(message).map((key) => byKey.get(key))]) {
      if (!named) continue;
      tie(message, named);
      tie(named, message);
    }
  }
  const thread = new Set(starts);
  // A Set visits the members added while it is walked.
  for (const member of thread) for (const tied of ties.get(member) ?? []) if (canJoin(tied)) thread.add(tied);
  return messages.filter((message) => thread.has(message));
}

function keysNamedBy({ from, to, re = [], withdraw = [] }: MessageSummary): string[] {
  return [...re.map((number) => messageKey(from, number)), ...withdraw.map((number) => messageKey(to, number))];
}

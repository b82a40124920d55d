import type { BoardMessage } from "../mail/inbox-files";

/** A message without its body, of which a large board's would not all fit in memory. */
export type MessageHead = Omit<BoardMessage, "body">;

/** Names a message, as `reviewer/3`, or an item, as `#3`. */
export type Key = string;

export function itemKey(id: number): Key {
  return `#${id}`;
}

export function messageKey(agent: string, number: number): Key {
  return `${agent}/${number}`;
}

/** The message itself, the messages that it answers or withdraws, and its item. */
export function keysOf({ from, to, number, item, re = [], withdraw = [] }: MessageHead): Key[] {
  return [
    messageKey(to, number),
    ...re.map((answered) => messageKey(from, answered)),
    ...withdraw.map((withdrawn) => messageKey(to, withdrawn)),
    ...(item === null ? [] : [itemKey(item)]),
  ];
}

/** Splits messages into topics. Those that share a key, directly or by way of others, are in one topic. */
export function topicsOf(messages: MessageHead[]): { messages: MessageHead[]; keys: Key[] }[] {
  const byKey = new Map<Key, MessageHead[]>();
  for (const message of messages) {
    for (const key of keysOf(message)) byKey.get(key)?.push(message) ?? byKey.set(key, [message]);
  }

  const topics = [];
  // A Map skips the keys deleted while it is walked, and a Set visits those that are added.
  for (const first of byKey.keys()) {
    const [keys, members] = [new Set([first]), new Set<MessageHead>()];
    for (const key of keys) {
      for (const message of byKey.get(key) ?? []) {
        if (!members.has(message)) for (const tied of keysOf(message)) keys.add(tied);
        members.add(message);
      }
      byKey.delete(key);
    }
    topics.push({ messages: [...members], keys: [...keys] });
  }
  return topics;
}

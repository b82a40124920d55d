import type { MessageSummary } from "../../core/asks";
import type { Contents } from "../../core/contents";
import { HUMAN } from "../../core/states";

/** What the person has answered is read. Their cursor cannot say so without passing earlier mail that they have not seen. */
export function unreadTest({ messages, inboxes }: Contents): (message: MessageSummary) => boolean {
  const cursors = new Map(inboxes.map(({ agent, cursor }) => [agent, cursor]));
  const answered = new Set(messages.filter(({ from }) => from === HUMAN).flatMap(({ re = [] }) => re));
  return ({ to, number }) => number > (cursors.get(to) ?? 0) && !(to === HUMAN && answered.has(number));
}

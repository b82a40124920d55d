import { answeredTest, type MessageSummary, openAsks } from "../core/mail/asks";
import { type ItemLookup, lookUpAmong } from "../core/rules/dependencies";
import { type Contents, unattendedMail, unreadMessages } from "../core/views/contents";
import type { NumberedFile } from "../store/series/numbering";

// What the server holds of the board, with the answers that every view needs worked out once.

/** Bodies stay on disk until a view shows them. */
export type HeldMessage = MessageSummary & { entry: NumberedFile };

export interface HeldContents extends Contents {
  messages: HeldMessage[];
  /** The open ones, oldest first. */
  asks: HeldMessage[];
  /** The mail that still asks for attention. */
  unread: Set<MessageSummary>;
  lookUp: ItemLookup;
  warnings: string[];
}

export function heldContentsOf(
  contents: Omit<Contents, "messages"> & { messages: HeldMessage[] },
  warnings: string[],
): HeldContents {
  const lookUp = lookUpAmong(contents.items);
  const messages = unansweredAmong(contents.messages);
  const asks = openAsks(
    messages.filter(({ ask }) => ask),
    lookUp,
  );
  const unread = unattendedMail({ ...contents, messages: unreadMessages({ ...contents, messages }) });
  return { ...contents, lookUp, asks, unread: new Set(unread), warnings };
}

const unanswered = new WeakMap<HeldMessage[], HeldMessage[]>();

/** Matching replies to messages is the slow part on an old board, and need not be repeated when only an item changed. */
function unansweredAmong(messages: HeldMessage[]): HeldMessage[] {
  if (!unanswered.has(messages)) {
    const isAnswered = answeredTest(messages);
    unanswered.set(
      messages,
      messages.filter((message) => !isAnswered(message)),
    );
  }
  return unanswered.get(messages) as HeldMessage[];
}

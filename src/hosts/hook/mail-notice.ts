import { counted } from "../../core/counted";
import { dealtWithTest } from "../../core/mail/attention";
import type { ItemLookup } from "../../core/rules/dependencies";
import { bestEffort } from "../../store/disk/disk";
import { findItem } from "../../store/items/item-files";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { heardNote, inboxStamp } from "../../store/local/hook-files";
import { type BoardMessage, highestSeen, inboxOf, readMessageFile } from "../../store/mail/inbox-files";
import { listNumbered, type NumberedFile } from "../../store/series/numbering";
import { type Hook, type HookAnswer, replyOf } from "./event";
import { isDrivenElsewhere, isLeftToLoop, withOpenBoard } from "./session";

const MOST_MESSAGES_OPENED = 20;

/** Tells a working agent, once, of each message that has come since it last heard of its mail. It opens no other. */
export function noticeMail(located: Hook): HookAnswer {
  const hook = withOpenBoard(located);
  const { board, agent } = hook;

  const snapshot = readBoard(board);
  const arrived = markMailHeard(hook, snapshot);
  const count = arrived.length > MOST_MESSAGES_OPENED ? arrived.length : countNeedingAttention(hook, snapshot, arrived);
  if (count === 0 || isLeftToLoop(hook)) return undefined;

  const text = `${counted(count, "new message")} for ${agent}, which may change your work. To read: board watch ${agent} --timeout 0`;
  return replyOf(hook, "context", text);
}

/** Notes that the session has heard of all its mail so far, and gives the unread messages that are new to it. */
export function markMailHeard({ board, agent, event }: Hook, snapshot: Snapshot): NumberedFile[] {
  // Before the listing, so that a message which comes meanwhile makes the next hook look again.
  const stamp = inboxStamp(board, agent);
  if (stamp === 0) return [];

  const note = heardNote(board, agent, event.session);
  const heard = Math.max(note.read()?.highest ?? 0, snapshot.tolerating(() => highestSeen(snapshot, agent)) ?? 0);
  const arrived = listNumbered(snapshot, inboxOf(agent), heard + 1);
  bestEffort(() => note.write({ stamp, highest: arrived.at(-1)?.number ?? heard }));
  return arrived;
}

function countNeedingAttention(hook: Hook, snapshot: Snapshot, entries: NumberedFile[]): number {
  const messages = entries.flatMap(
    (entry) => snapshot.tolerating(() => readMessageFile(snapshot, hook.agent, entry)) ?? [],
  );
  const lookUp: ItemLookup = (id) => snapshot.tolerating(() => findItem(snapshot, id));
  const isDealtWith = dealtWithTest(messages, lookUp);
  const isForAnotherSession = ({ item }: BoardMessage): boolean =>
    item !== null && isDrivenElsewhere(hook, { item }) && lookUp(item)?.run !== undefined;
  return messages.filter((message) => !isDealtWith(message) && !isForAnotherSession(message)).length;
}

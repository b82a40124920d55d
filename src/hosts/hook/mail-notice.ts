import { counted } from "../../core/counted";
import { dealtWithTest } from "../../core/mail/attention";
import type { ItemLookup } from "../../core/rules/dependencies";
import { bestEffort } from "../../store/disk/disk";
import { findItem } from "../../store/items/item-files";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { heardNote, inboxStamp } from "../../store/local/hook-files";
import { type BoardMessage, highestSeen, inboxOf, readMessageFile } from "../../store/mail/inbox-files";
import { type NumberedFile, recallNumbered } from "../../store/series/numbering";
import { type Hook, type HookAnswer, type HookEvent, replyOf } from "./event";
import { driverOf, isDrivenElsewhere, isLeftToLoop, withOpenBoard } from "./session";

const MOST_MESSAGES_OPENED = 20;

/** Tells a working agent, once, of each message that has come since it last heard of its mail. It opens no other. */
export function noticeMail(located: Hook): HookAnswer {
  const hook = withOpenBoard(located);
  const { board, agent } = hook;

  const snapshot = readBoard(board);
  const arrived = markMailHeard(hook, snapshot);
  const cursor = snapshot.tolerating(() => highestSeen(snapshot, agent)) ?? 0;
  const unread = arrived.filter(({ number }) => number > cursor);
  const count = unread.length > MOST_MESSAGES_OPENED ? unread.length : needingAttention(hook, snapshot, unread).length;

  // Sessions of one name share a cursor, so another one's `watch` can read the mail about this one's run.
  const read = isWatchCall(hook.event) ? [] : arrived.filter(({ number }) => number <= cursor);
  const missed = needingAttention(hook, snapshot, read).flatMap(({ item }) =>
    item !== null && driverOf(hook, { item }) === hook.event.session ? `board log ${item}` : [],
  );
  if (count + missed.length === 0 || isLeftToLoop(hook)) return undefined;

  const commands = [...new Set(missed), ...(count > 0 ? [`board watch ${agent} --timeout 0`] : [])];
  const text = `${counted(count + missed.length, "new message")} for ${agent}, which may change your work. To read: ${commands.join("; ")}`;
  return replyOf(hook, "context", text);
}

/** Notes that the session has heard of all its mail so far, and gives the messages that are new to it. */
export function markMailHeard({ board, agent, event }: Hook, snapshot: Snapshot): NumberedFile[] {
  // Before the listing, so that a message which comes meanwhile makes the next hook look again.
  const stamp = inboxStamp(board, agent);
  if (stamp === 0) return [];

  const note = heardNote(board, agent, event.session);
  const cursor = snapshot.tolerating(() => highestSeen(snapshot, agent)) ?? 0;
  const heard = Math.max(note.read()?.highest ?? 0, cursor - MOST_MESSAGES_OPENED);
  const arrived = recallNumbered(snapshot, inboxOf(agent), heard + 1);
  bestEffort(() => note.write({ stamp, highest: arrived.at(-1)?.number ?? heard }));
  return arrived;
}

function isWatchCall({ command, tool }: HookEvent): boolean {
  return /\bboard\b.* watch\b|[_:]watch$/.test(command ?? tool);
}

function needingAttention(hook: Hook, snapshot: Snapshot, entries: NumberedFile[]): BoardMessage[] {
  const messages = entries.flatMap(
    (entry) => snapshot.tolerating(() => readMessageFile(snapshot, hook.agent, entry)) ?? [],
  );
  const lookUp: ItemLookup = (id) => snapshot.tolerating(() => findItem(snapshot, id));
  const isDealtWith = dealtWithTest(messages, lookUp);
  const isForAnotherSession = ({ item }: BoardMessage): boolean =>
    item !== null && isDrivenElsewhere(hook, { item }) && lookUp(item)?.run !== undefined;
  return messages.filter((message) => !isDealtWith(message) && !isForAnotherSession(message));
}

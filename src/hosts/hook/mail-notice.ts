import { counted } from "../../core/counted";
import type { InboxMessage } from "../../core/views/inbox";
import { hasInboxChanged, heardNote, inboxStamp } from "../../store/local/hook-files";
import { type Agenda, agendaOf } from "./duties";
import type { Hook } from "./event";

/** Tells a working agent, once, of each message that has come since it last heard of its mail. */
export function mailNotice(hook: Hook): string | undefined {
  const { board, agent, event } = hook;
  // A subagent's events carry its parent's session, and the parent would never hear what the subagent was told.
  if (event.subagent || !hasInboxChanged(board, agent, event.session)) return undefined;

  const fresh = withMailHeard(hook).fresh.length;
  if (fresh === 0) return undefined;
  return `${counted(fresh, "new message")} for ${agent}, which may change your work. To read: board watch ${agent} --timeout 0`;
}

/** The agenda, for a hook that goes on to mention its unread mail. `fresh` is what this session had not heard of. */
export function withMailHeard(hook: Hook): Agenda & { fresh: InboxMessage[] } {
  const { board, agent, event } = hook;
  // Before the inbox is read, so that a message which comes meanwhile leaves the stamp behind.
  const stamp = inboxStamp(board, agent);
  const agenda = agendaOf(hook);

  const note = heardNote(board, agent, event.session);
  const heard = note.read()?.highest ?? 0;
  const fresh = agenda.unread.filter(({ number }) => number > heard);
  note.write({ stamp, highest: fresh.at(-1)?.number ?? heard });
  return { ...agenda, fresh };
}

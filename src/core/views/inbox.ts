import { callersName, optional } from "../../fields/field";
import { agentName, yesOrNo } from "../../fields/values";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { BoardVerdict } from "../../store/mail/message-format";
import type { BoardItemRun } from "../../store/runs/item-run-format";
import { operation } from "../operation";
import { type MessageSummary, openAsks } from "../rules/asks";
import { lookUpAmong } from "../rules/dependencies";
import { warnOfSlip } from "../rules/names";
import { nextMoveOn } from "../rules/next-move";
import { type Contents, readContents, unreadMessages } from "./contents";

const ENTRIES_SHOWN = 10;
const CHARACTERS_SHOWN = 100;
/** What keeps another agent waiting comes first, in case the list is cut. */
const URGENCY: BoardState[] = ["blocked", "ready-for-review", "changes-requested", "approved", "in-progress", "todo"];

export interface InboxMessage {
  /** In the inbox of `to`. */
  number: number;
  from: string;
  to: string;
  item: number | null;
  subject: string;
  at: string;
  verdict?: BoardVerdict;
  commit?: string;
}

export interface InboxItem {
  id: number;
  title: string;
  state: BoardState;
  command: string;
  run?: BoardItemRun;
}

export interface InboxView {
  agent: string | null;
  unread: InboxMessage[];
  /** Asks that the agent must answer. */
  awaiting: InboxMessage[];
  /** The agent's own open asks. */
  waitingOn: InboxMessage[];
  /** Items on which the next move is the agent's. */
  items: InboxItem[];
  /** The agent's other live runs, which wait for someone else. */
  runs?: InboxItem[];
  /** How many entries of each list were left out. */
  omitted?: Record<string, number>;
}

const INBOX_FIELDS = {
  /** Without one, `awaiting` lists every open ask on the board. */
  agent: callersName(optional(agentName("agent"))),
  all: optional(yesOrNo(), "list everything, instead of the first ten of each kind"),
};

/** Where an agent stands. Moves no cursor. */
export const readInbox = operation(INBOX_FIELDS, (board, { agent, all }): InboxView => {
  const snapshot = readBoard(board);
  if (agent) warnOfSlip(snapshot, agent);
  const view = inboxViewOf(readContents(snapshot), agent);
  return all || agent === undefined ? view : shortened(view);
});

export function inboxViewOf(contents: Contents, agent: string | undefined): InboxView {
  const asks = openAsks(contents.messages);
  if (agent === undefined)
    return { agent: null, unread: [], awaiting: asks.map(messageEntry), waitingOn: [], items: [] };
  const lookUp = lookUpAmong(contents.items);
  const items: InboxItem[] = [];
  const runs: InboxItem[] = [];
  for (const item of contents.items) {
    const move = nextMoveOn(item, lookUp);
    if (move?.agent === agent) items.push(itemEntry(item, move.command));
    else if (item.run && item.assignee === agent) runs.push(itemEntry(item, `board run wait ${item.id}`));
  }
  return {
    agent,
    unread: unreadMessages(contents)
      .filter(({ to }) => to === agent)
      .map(messageEntry),
    awaiting: asks.filter(({ to }) => to === agent).map(messageEntry),
    waitingOn: asks.filter(({ from }) => from === agent).map(messageEntry),
    items: items.sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state)),
    ...(runs.length > 0 && { runs }),
  };
}

function shortened(view: InboxView): InboxView {
  const long = Object.entries(view).filter(([, list]) => Array.isArray(list) && list.length > ENTRIES_SHOWN);
  if (long.length === 0) return view;
  return {
    ...view,
    ...Object.fromEntries(long.map(([name, list]) => [name, list.slice(0, ENTRIES_SHOWN)])),
    omitted: Object.fromEntries(long.map(([name, list]) => [name, list.length - ENTRIES_SHOWN])),
  };
}

function messageEntry({ number, from, to, item, subject, at, verdict, commit }: MessageSummary): InboxMessage {
  return {
    number,
    from,
    to,
    item,
    subject: abridged(subject),
    at,
    ...(verdict && { verdict }),
    ...(commit && { commit }),
  };
}

function itemEntry({ id, title, state, run }: BoardItem, command: string): InboxItem {
  return { id, title: abridged(title), state, command, ...(run && { run }) };
}

function abridged(text: string): string {
  return text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN).toWellFormed()}…` : text;
}

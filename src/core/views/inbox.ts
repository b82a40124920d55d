import { callersName, optional } from "../../fields/field";
import { agentName, yesOrNo } from "../../fields/values";
import type { BoardItem, BoardState } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { asAgentName } from "../../store/mail/inbox-files";
import type { BoardVerdict } from "../../store/mail/message-format";
import type { BoardItemRun } from "../../store/runs/item-run-format";
import { findRun } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { abridged } from "../counted";
import { isReviewRequest, type MessageSummary, openAsks } from "../mail/asks";
import { warnOfSlip } from "../mail/names";
import { operation } from "../operation";
import { type ItemLookup, lookUpAmong } from "../rules/dependencies";
import { latestMove, latestOffer, reviewedCommit, workerOf } from "../rules/history";
import { landingsOn } from "../rules/landing";
import { byPriority, nextMoveOn, readyItems, verdictCommand } from "../rules/next-move";
import { personsMoveOn } from "../rules/pauses";
import { hasLiveRun, isFinished, reviewerOf } from "../rules/run-rules";
import { HUMAN } from "../rules/states";
import { shellWord } from "../shell-word";
import { type Contents, readOpenContents, unattendedMail } from "./contents";

const ENTRIES_SHOWN = 10;
const CHARACTERS_SHOWN = 100;
const REASON_CHARACTERS = 400;
/** Within one priority, what keeps another agent waiting comes first, in case the list is cut. */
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
  /** It only points at how its item stands. */
  notice?: true;
  /** For the person: the command that answers this ask. */
  command?: string;
}

export interface InboxItem {
  id: number;
  title: string;
  state: BoardState;
  command: string;
  run?: BoardItemRun;
  /** For the person: why it waits for them. */
  reason?: string;
  priority?: BoardItem["priority"];
  /** Where the work is. */
  branch?: string;
  checkout?: string;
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
  /** For the person: approved work that is not on its base branch yet. */
  notLanded?: InboxItem[];
  /** How many unassigned items the agent could take now. */
  free?: { count: number; command: string };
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
  const contents = readOpenContents(snapshot, { leftToMerge: agent === HUMAN });
  const view = inboxViewOf(contents, agent, (id) => snapshot.tolerating(() => findRun(snapshot, id)));

  const notLanded = agent === HUMAN ? notLandedAmong(board, contents.items) : [];
  if (notLanded.length > 0) view.notLanded = notLanded;
  return all || agent === undefined ? view : shortened(view);
});

/** `runOf` gives the run that the person's entries take their reasons from. */
export function inboxViewOf(
  contents: Contents,
  agent: string | undefined,
  runOf?: (id: number) => Run | undefined,
): InboxView {
  const lookUp = lookUpAmong(contents.items);
  const asks = openAsks(contents.messages, lookUp);
  if (agent === undefined)
    return { agent: null, unread: [], awaiting: asks.map(messageEntry), waitingOn: [], items: [] };

  const items: InboxItem[] = [];
  const runs: InboxItem[] = [];
  for (const item of contents.items) {
    const move = nextMoveOn(item, lookUp);
    if (move?.agent === agent)
      items.push({ ...itemEntry(item, move.command), ...(agent === HUMAN && forPerson(item, runOf)) });
    else if (hasLiveRun(item) && item.assignee === agent) runs.push(itemEntry(item, `board run wait ${item.id}`));
  }
  items.sort((a, b) => byPriority(a, b) || URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));

  const askEntry = (ask: MessageSummary): InboxMessage =>
    agent === HUMAN ? { ...messageEntry(ask), command: replyCommand(ask, lookUp) } : messageEntry(ask);
  const free =
    agent === HUMAN ? 0 : readyItems(contents.items, agent, lookUp).filter(({ assignee }) => !assignee).length;
  return {
    agent,
    unread: unattendedMail(contents)
      .filter(({ to }) => to === agent)
      .map(messageEntry),
    awaiting: asks.filter(({ to }) => to === agent).map(askEntry),
    waitingOn: asks.filter(({ from }) => from === agent).map(messageEntry),
    items,
    ...(runs.length > 0 && { runs }),
    ...(free > 0 && { free: { count: free, command: `board take --by ${agent}` } }),
  };
}

function notLandedAmong(board: Board, items: BoardItem[]): InboxItem[] {
  const landingOf = landingsOn(board);
  return items.filter(isFinished).flatMap((item) => {
    const landing = landingOf(item);
    if (!landing || landing.isLanded) return [];

    const { base, pr } = landing;
    const reason = pr ? `Not on ${base} until this is merged and fetched: ${pr}` : `Not on ${base}. Merge it there.`;
    const command = pr ? "git fetch" : `git merge ${shellWord(reviewedCommit(item) ?? "")}`;
    return { ...itemEntry(item, command), reason: abridged(reason, REASON_CHARACTERS) };
  });
}

function forPerson(item: BoardItem, runOf?: (id: number) => Run | undefined): Partial<InboxItem> {
  const run = hasLiveRun(item) ? runOf?.(item.id) : undefined;
  const paused = run && personsMoveOn(run);
  // The run's path follows a project that has moved, and the item's does not.
  const place = run && { checkout: run.worktree };
  if (paused) return { ...place, ...paused, reason: abridged(paused.reason, REASON_CHARACTERS) };
  if (run?.fork && item.state === "ready-for-review") {
    const diff = `git diff ${[run.fork, run.commit].map((commit) => shellWord(commit.slice(0, 12))).join(" ")}`;
    return { ...place, reason: `${workerOf(item)} waits for your verdict. See the change with \`${diff}\`.` };
  }

  const { by, note } = latestOffer(item) ?? latestMove(item) ?? {};
  const reasons: Partial<Record<BoardState, string>> = {
    blocked: `Blocked${by ? ` by ${by}` : ""}`,
    "ready-for-review": `${workerOf(item) ?? "It"} waits for your verdict`,
  };
  const reason = reasons[item.state];
  return reason ? { reason: abridged(note ? `${reason}: ${note}` : `${reason}.`, REASON_CHARACTERS) } : {};
}

function replyCommand(ask: MessageSummary, lookUp: ItemLookup): string {
  const item = ask.item === null ? undefined : lookUp(ask.item);
  if (item?.state === "ready-for-review" && isReviewRequest(ask) && reviewerOf(item) === ask.to)
    return verdictCommand(item);
  return `board send ${asAgentName(ask.from) ?? "<agent>"} "<answer>" --re ${ask.number} --from ${ask.to}`;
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

function messageEntry({ number, from, to, item, subject, at, verdict, commit, notice }: MessageSummary): InboxMessage {
  return {
    number,
    from,
    to,
    item,
    subject: abridged(subject, CHARACTERS_SHOWN),
    at,
    ...(verdict && { verdict }),
    ...(commit && { commit }),
    ...(notice && { notice }),
  };
}

function itemEntry({ id, title, state, run, priority, branch, checkout }: BoardItem, command: string): InboxItem {
  const added = Object.entries({ run, priority, branch, checkout }).filter(([, value]) => value);
  return { id, title: abridged(title, CHARACTERS_SHOWN), state, command, ...Object.fromEntries(added) };
}

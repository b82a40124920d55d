import { badArgument, ErrorCode, quoted, WarlockError } from "../../errors";
import { messageKey } from "../../store/index/topics";
import { ITEM_DETAILS } from "../../store/items/item-details";
import { readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { fingerprint } from "../../store/journal/journal";
import type { Snapshot } from "../../store/journal/snapshot";
import { type BoardMessage, findMessage, inboxOwners } from "../../store/mail/inbox-files";
import { findRun } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { answeredTest, isOvertaken, type MessageSummary } from "../mail/asks";
import { recentMail } from "../mail/attention";
import { lookUpOn } from "./dependencies";
import { commitUnderReview, isClosed, latestMove, latestOffer } from "./history";
import { HUMAN } from "./states";

// A decision is about what its maker saw. A view gives a mark for each thing that it shows, an action hands back the
// marks of those that it depends on, and `checkSeen` refuses the action if one of them has changed.

/** Marks by the name of their thing: `item/3/body`, `run/3/commit` or `ask/human/4`. */
export type Seen = Record<string, string>;

/** Something that is no longer as it was seen. */
export interface News {
  name: string;
  fact: string;
  /** For a text, such as the body of an item: its new value, and the mark with which to act on that value. */
  field?: { key: string; value: string; mark: string };
}

const FIELDS = ["title", "assignee", "reviewer", ...Object.keys(ITEM_DETAILS)] as (keyof BoardItem)[];

export function marksOfItem(item: BoardItem): Seen {
  // With the times, since an item that left review and came back, or was submitted again, is in another round.
  const state = [item.state, latestMove(item)?.at, latestOffer(item)?.at, item.closed?.at];
  const parts = [["state", state], ["commit", commitUnderReview(item)], ...FIELDS.map((key) => [key, item[key]])];
  return Object.fromEntries(parts.map(([part, value]) => [`item/${item.id}/${part}`, markOf(value)]));
}

export function marksOfRun(run: Pick<Run, "item" | "commit" | "revision" | "updatedAt">): Seen {
  const { item, commit, revision, updatedAt } = run;
  return { [`run/${item}/commit`]: markOf(commit), [`run/${item}/state`]: markOf([revision, updatedAt]) };
}

/** Of an ask that is open. Its time tells it from a later message that got its number after the inbox was deleted. */
export function marksOfAsk({ to, number, at }: MessageSummary): Seen {
  return { [`ask/${messageKey(to, number)}`]: markOf(at) };
}

/** A verdict can close the item's open questions. If an agent asks one after the page was loaded, the verdict is refused. */
export function marksOfLatestAsk(id: number, messages: MessageSummary[]): Seen {
  return { [`item/${id}/ask`]: markOf(latestAsk(id, messages)?.at) };
}

/** Call it inside the transaction that acts. The refusal's `news` lists what has changed. */
export function checkSeen(snapshot: Snapshot, seen: Seen): void {
  const all = Object.entries(seen).flatMap(([name, mark]) => newsOf(snapshot, name, mark) ?? []);
  if (all.length === 0) return;

  // A new round or commit says it all. The request for review that came with it is no news of its own.
  const news = all.some(({ field }) => !field) ? all.filter(({ field }) => !field) : all;
  const facts = [...new Set(news.map(({ fact }) => fact))].join(" ");
  const message = `Nothing was done, because something changed since you looked. ${facts}`;
  throw new WarlockError(ErrorCode.notAllowed, message, { news });
}

function newsOf(snapshot: Snapshot, name: string, mark: string): News | undefined {
  const [kind, owner = "", part = ""] = name.split("/");
  if (!/^((item|ask)\/[a-z0-9-]+|run\/\d+)\/\w+$/.test(name)) throw badArgument(`Nothing is called ${quoted(name)}.`);

  if (kind === "item") {
    const item = readItem(snapshot, Number(owner));
    if (part === "ask") return askNews(snapshot, item, name, mark);
    const now = marksOfItem(item)[name] ?? "";
    if (now === mark) return undefined;

    // A run takes its item out of review when the branch gets a commit that has not been checked.
    const run = part === "commit" && item.run && !commitUnderReview(item) ? findRun(snapshot, item.id) : undefined;
    if (run && markOf(run.commit) !== mark) return { name, fact: `${branchNews(run)} ${runNews(run)}` };
    return { name, ...itemNews(item, part, now) };
  }
  if (kind === "run") {
    const run = findRun(snapshot, Number(owner));
    if (!run) return { name, fact: "The run is gone." };
    if (marksOfRun(run)[name] === mark) return undefined;
    return { name, fact: part === "commit" ? branchNews(run) : runNews(run) };
  }
  const ask = findMessage(snapshot, owner, Number(part));
  const fact = ask && marksOfAsk(ask)[name] === mark ? howAskClosed(snapshot, ask) : "The ask is gone.";
  return fact === undefined ? undefined : { name, fact };
}

function itemNews(item: BoardItem, part: string, mark: string): Omit<News, "name"> {
  if (part === "state") {
    const mover = latestMove(item)?.by;
    const state = isClosed(item) ? "closed" : `${item.state}${mover ? ` (moved there by ${mover})` : ""}`;
    return { fact: `Item ${item.id} ${latestOffer(item) ? "was offered for review anew" : `is now ${state}`}.` };
  }
  if (part === "commit") {
    const commit = commitUnderReview(item);
    return {
      fact: commit ? `The commit under review is now ${commit.slice(0, 7)}.` : "No commit is under review now.",
    };
  }
  const value = [item[part as keyof BoardItem] ?? []].flat().join(", ");
  return { fact: `The field ${part} was edited.`, field: { key: part, value, mark } };
}

function askNews(snapshot: Snapshot, { id, createdAt }: BoardItem, name: string, seenMark: string): News | undefined {
  const mail = recentMail(snapshot, HUMAN, createdAt).reverse();
  const [ask, mark] = [latestAsk(id, mail), marksOfLatestAsk(id, mail)[name] as string];
  if (!ask || mark === seenMark) return undefined;

  const value = `${ask.subject}\n\n${ask.body}`.trim();
  return { name, fact: `${ask.from} has asked you something.`, field: { key: "latest ask", value, mark } };
}

function latestAsk<T extends MessageSummary>(id: number, messages: T[]): T | undefined {
  return messages.findLast(({ to, item, ask }) => item === id && ask && to === HUMAN);
}

function branchNews({ branch, commit }: Run): string {
  return `The branch ${branch} has moved to commit ${commit.slice(0, 7)}.`;
}

function runNews(run: Run): string {
  return `The run has moved on, and is at ${run.steps[run.index]?.id}.${run.pause ? ` ${run.pause.reason}` : ""}`;
}

/** `undefined` while it is open. */
function howAskClosed(snapshot: Snapshot, ask: BoardMessage): string | undefined {
  const later = inboxOwners(snapshot).flatMap((agent) => recentMail(snapshot, agent, ask.at));
  const closing = later.find((message) => answeredTest([message])(ask));
  if (!closing)
    return isOvertaken(ask, lookUpOn(snapshot))
      ? `The ask ${quoted(ask.subject)} needs no answer any more.`
      : undefined;

  const deed = closing.from === ask.from && closing.withdraw ? "withdrew" : "has answered";
  return `${closing.from} ${deed} the ask ${quoted(ask.subject)}, with ${quoted(closing.subject)}.`;
}

function markOf(value: unknown): string {
  return fingerprint(JSON.stringify(value ?? null));
}

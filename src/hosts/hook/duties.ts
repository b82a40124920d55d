import { readContents } from "../../core/contents";
import { type InboxItem, type InboxView, inboxViewOf } from "../../core/inbox";
import { HUMAN } from "../../core/states";
import type { Board } from "../../store/board";
import type { BoardItem } from "../../store/item-format";
import { readBoard } from "../../store/snapshot";
import { currentBatch } from "../batch";

/** Something that the board expects of an agent now. */
export interface Duty {
  /** Changes when the work moves on. */
  key: string;
  /** When it arose. */
  at: string;
  /**
   * What it is, and what to type. Hosts pass this on in the user's or the developer's voice, so it holds
   * numbers and our own words, and never a subject, a title or a sender.
   */
  text: string;
}

export interface Standing {
  inbox: InboxView;
  duties: Duty[];
  /** When the agent last put something to a person who has not answered yet. */
  awaitsPersonSince: string | undefined;
}

const DUTIES_NAMED = 5;

export function standingOf(board: Board, agent: string): Standing {
  const contents = readContents(readBoard(board));
  const inbox = inboxViewOf(contents, agent);
  const batch = currentBatch();
  const unread = inbox.unread.filter(({ number }) => batch?.agent !== agent || number > batch.highest);
  const itemOf = ({ id }: InboxItem): BoardItem => contents.items.find((item) => item.id === id) as BoardItem;
  const duties: Duty[] = [];
  const newest = unread.at(-1);
  if (newest) {
    const text = `${unread.length} unread message${unread.length === 1 ? "" : "s"}: board watch ${agent} --timeout 0`;
    duties.push({ key: `mail ${newest.number}`, at: newest.at, text });
  }
  for (const { number, at } of inbox.awaiting) {
    const text = `Message ${number} awaits your reply (--re ${number}). To read it again: board log --thread ${agent}/${number}`;
    duties.push({ key: `ask ${number}`, at, text });
  }
  for (const entry of inbox.items) {
    const text = itemDuty(entry);
    if (!text) continue;
    const { at = "" } = itemOf(entry).history.findLast(({ from, to }) => from !== to) ?? {};
    const { id, state, run } = entry;
    duties.push({
      key: [id, state, at, run?.step, run?.status].join(" "),
      at: run ? itemOf(entry).updatedAt : at,
      text,
    });
  }
  const putToPerson = [
    ...inbox.waitingOn.filter(({ to }) => to === HUMAN).map(({ at }) => at),
    ...(inbox.runs ?? [])
      .filter(({ run }) => run?.status === "waiting" || run?.status === "blocked")
      .map((entry) => itemOf(entry).updatedAt),
  ];
  return { inbox, duties, awaitsPersonSince: putToPerson.sort().at(-1) };
}

export function dutyLines(duties: Duty[], agent: string): string[] {
  const more = duties.length - DUTIES_NAMED;
  const lines = duties.slice(0, DUTIES_NAMED).map(({ text }) => text);
  return [...lines, ...(more > 0 ? [`${more} more: board inbox ${agent}`] : [])].map((line) => `- ${line}`);
}

/** An item that is merely assigned or in progress is no duty: the agent may be talking it over with its user. */
function itemDuty({ id, state, command, run }: InboxItem): string | undefined {
  if (command.startsWith("board send"))
    return `Item ${id} awaits your review. Read \`board log ${id}\`, then: ${command}`;
  if (run) return `The run of item ${id} has an open step: ${command}`;
  if (state === "changes-requested")
    return `Changes were requested on item ${id}. Read \`board log ${id}\`, then: ${command}`;
  return undefined;
}

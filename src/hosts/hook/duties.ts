import { counted } from "../../core/counted";
import { latestMove } from "../../core/rules/history";
import { HUMAN } from "../../core/rules/states";
import { readContents } from "../../core/views/contents";
import { type InboxItem, type InboxView, inboxViewOf } from "../../core/views/inbox";
import { type RunView, readLiveRuns } from "../../runs/operations/view";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard } from "../../store/journal/snapshot";
import { currentBatch } from "../../store/mail/batch";
import type { Hook } from "./answer";
import { awaitsReviewer, ownRuns } from "./own-runs";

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

export interface Agenda {
  inbox: InboxView;
  runs: RunView[];
  duties: Duty[];
  /** When the agent last put something to a person who has not answered yet. */
  awaitsPersonSince: string | undefined;
}

const LINES_SHOWN = 5;

export function agendaOf(hook: Hook): Agenda {
  const { board, agent } = hook;
  const live = readLiveRuns(board);
  const runs = ownRuns(hook, live);
  const contents = readContents(readBoard(board));
  const inbox = inboxViewOf(contents, agent);
  // A reviewer may sit in a run's worktree, and must not be told to do its steps.
  const driven = runs.filter(({ assignee, reviewer }) => (assignee ? assignee === agent : reviewer !== agent));
  const itemOf = (id: number): BoardItem | undefined => contents.items.find((item) => item.id === id);
  const isJudgedByProgram = (id: number): boolean => live.some((run) => run.item === id && run.worker !== "unneeded");
  const duties = [
    ...mailDuties(inbox, agent),
    ...inbox.items.flatMap((entry) => (isJudgedByProgram(entry.id) ? [] : itemDuty(entry, itemOf(entry.id)))),
    ...driven.flatMap(runDuty),
  ];
  const putToPerson = [
    ...inbox.waitingOn.filter(({ to }) => to === HUMAN).map(({ at }) => at),
    ...driven.filter(({ pause }) => pause).map(({ updatedAt }) => updatedAt),
  ];
  return { inbox, runs, duties, awaitsPersonSince: putToPerson.sort().at(-1) };
}

export function listed(lines: string[], agent: string): string[] {
  const more = lines.length - LINES_SHOWN;
  const shown = [...lines.slice(0, LINES_SHOWN), ...(more > 0 ? [`${more} more: board inbox ${agent}`] : [])];
  return shown.map((line) => `- ${line}`);
}

function mailDuties(inbox: InboxView, agent: string): Duty[] {
  const batch = currentBatch();
  const unread = inbox.unread.filter(({ number }) => batch?.agent !== agent || number > batch.highest);
  const text = `${counted(unread.length, "unread message")}: board watch ${agent} --timeout 0`;
  return [
    ...unread.slice(-1).map(({ number, at }) => ({ key: `mail ${number}`, at, text })),
    ...inbox.awaiting.map(({ number, at }) => ({
      key: `ask ${number}`,
      at,
      text: `Message ${number} awaits your reply (--re ${number}). To read it again: board log --thread ${agent}/${number}`,
    })),
  ];
}

/** An item that is merely assigned or in progress is no duty: the agent may be talking it over with its user. */
function itemDuty({ id, state, command, run }: InboxItem, item: BoardItem | undefined): Duty[] {
  const at = (item && latestMove(item)?.at) ?? "";
  const duty = (what: string): Duty[] => [
    { key: `item ${id} ${state} ${at}`, at, text: `${what}. Read \`board log ${id}\`, then: ${command}` },
  ];
  if (state === "ready-for-review") return duty(`Item ${id} awaits your review`);
  return state === "changes-requested" && !run ? duty(`Changes were requested on item ${id}`) : [];
}

/** A gate is the agent's to wait for, since a sandbox ends its worker otherwise. A review is not. */
function runDuty(run: RunView): Duty[] {
  const { item: id, status, pause, step, index, commit, revision, updatedAt } = run;
  if (pause || awaitsReviewer(run)) return [];
  // A gate's change of worker is no progress.
  const [verb, progress] = status === "agent" ? ["next", revision] : ["wait", `${index} ${commit}`];
  const text = `The run of item ${id} is at its ${step.type} step: board run ${verb} ${id}`;
  return [{ key: `run ${id} ${progress}`, at: updatedAt, text }];
}

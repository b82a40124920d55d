import { counted } from "../../../core/counted";
import { type ItemLookup, lookUpAmong } from "../../../core/rules/dependencies";
import { latestMove } from "../../../core/rules/history";
import { HUMAN } from "../../../core/rules/states";
import { readOpenContents } from "../../../core/views/contents";
import { type InboxItem, type InboxMessage, type InboxView, inboxViewOf } from "../../../core/views/inbox";
import { currentWorkTurn } from "../../../process/work-turn";
import type { RunView } from "../../../runs/operations/view";
import { readBoard } from "../../../store/journal/snapshot";
import { currentBatch } from "../../../store/mail/batch";
import type { Hook } from "../event";
import { awaitsPerson, awaitsReviewer, isWorkerOf, type ReadRuns } from "../own-runs";
import { isDrivenElsewhere } from "../session";

/** Something that the board expects of an agent now. */
export interface Duty {
  kind: "mail" | "ask" | "item" | "ready" | "run";
  /** Names the duty, and changes when its work moves on. */
  key: string;
  /** When it arose. */
  at: string;
  /**
   * What it is, and what to type. Hosts pass this to the model in the user's or the developer's voice, so it holds
   * numbers and our own words, and never a subject, a title or a sender.
   */
  text: string;
}

/** Where one session of an agent stands. */
export interface Agenda {
  inbox: InboxView;
  /** The agent's runs, whichever session drives them. */
  runs: RunView[];
  /** The runs whose steps are this session's to do. */
  driven: RunView[];
  duties: Duty[];
  /** When the agent last asked a person something that is still open. */
  awaitsPersonSince: string | undefined;
}

const LINES_SHOWN = 5;

export function agendaOf(hook: Hook, { live, own: runs }: ReturnType<ReadRuns>): Agenda {
  const { board, agent } = hook;
  const contents = readOpenContents(readBoard(board));
  const inbox = inboxViewOf(contents, agent);

  // What belongs to a run that another session drives, such as its reviewer's verdict, is left to that session.
  const elsewhere = runs.filter((run) => isDrivenElsewhere(hook, run));
  const isForHere = ({ item }: InboxMessage): boolean => !elsewhere.some((run) => run.item === item);
  const driven = runs.filter((run) => isWorkerOf(hook, run) && !elsewhere.includes(run) && isInTurn(run.item));
  const unread = outsideBatch(agent, inbox.unread).filter(isForHere);

  const lookUp = lookUpAmong(contents.items);
  const isJudgedByProgram = ({ id }: InboxItem): boolean =>
    live.some((run) => run.item === id && run.worker !== "unneeded");
  const duties = [
    ...mailDuty(agent, unread.filter(isMessageInTurn)),
    ...inbox.awaiting
      .filter(isForHere)
      .filter(isMessageInTurn)
      .map((ask) => askDuty(agent, ask)),
    ...inbox.items.flatMap((entry) => (isJudgedByProgram(entry) || !isInTurn(entry.id) ? [] : itemDuty(entry, lookUp))),
    ...driven.flatMap(runDuty),
  ];

  const askedOfPerson = [
    ...inbox.waitingOn.filter((ask) => ask.to === HUMAN && isForHere(ask)).map(({ at }) => at),
    ...driven.filter(awaitsPerson).map(({ updatedAt }) => updatedAt),
  ];
  return {
    inbox,
    runs,
    driven,
    duties,
    awaitsPersonSince: askedOfPerson.sort().at(-1),
  };
}

/** Under `board work` a session is about one item, or about mail. The loop starts another for all else. */
export function isInTurn(item: number): boolean {
  const turn = currentWorkTurn();
  return !turn || turn.item === item;
}

function isMessageInTurn({ item }: InboxMessage): boolean {
  return (currentWorkTurn()?.item ?? item) === item;
}

export function listed(lines: string[], agent: string): string[] {
  const more = lines.length - LINES_SHOWN;
  const shown = [...lines.slice(0, LINES_SHOWN), ...(more > 0 ? [`${more} more: board inbox ${agent}`] : [])];
  return shown.map((line) => `- ${line}`);
}

/** The mail for which `watch --exec` started this session is in its prompt, though the cursor has not passed it. */
function outsideBatch(agent: string, unread: InboxMessage[]): InboxMessage[] {
  const batch = currentBatch();
  return unread.filter(({ number }) => batch?.agent !== agent || number > batch.highest);
}

function mailDuty(agent: string, unread: InboxMessage[]): Duty[] {
  const text = `${counted(unread.length, "unread message")}: board watch ${agent} --timeout 0`;
  return unread.slice(-1).map(({ number, at }) => ({ kind: "mail", key: `mail ${number}`, at, text }));
}

function askDuty(agent: string, { number, at }: InboxMessage): Duty {
  const text = `Message ${number} awaits your reply (--re ${number}). To read it again: board log --thread ${agent}/${number}`;
  return { kind: "ask", key: `ask ${number}`, at, text };
}

/** An item in progress is no duty: the agent may be talking it over with its user. */
function itemDuty({ id, state, command, run }: InboxItem, lookUp: ItemLookup): Duty[] {
  const movedAt = (moved: number): string => {
    const item = lookUp(moved);
    return (item && (latestMove(item)?.at ?? item.createdAt)) ?? "";
  };
  const duty = (kind: Duty["kind"], at: string, what: string): Duty[] => [
    { kind, key: `item ${id} ${state} ${at}`, at, text: `${what}. Read \`board log ${id}\`, then: ${command}` },
  ];

  if (state === "ready-for-review") return duty("item", movedAt(id), `Item ${id} awaits your review`);
  if (run) return [];
  if (state === "changes-requested") return duty("item", movedAt(id), `Changes were requested on item ${id}`);
  if (state !== "todo") return [];

  const readyAt = [id, ...(lookUp(id)?.after ?? [])].map(movedAt).sort().at(-1) ?? "";
  return duty("ready", readyAt, `Item ${id} is assigned to you and ready`);
}

/** The agent must stay for a gate, since a sandbox ends the gate's worker with the agent's command. Not so for a review. */
function runDuty(run: RunView): Duty[] {
  const { item: id, status, pause, step, index, commit, revision, updatedAt } = run;
  if (pause || awaitsReviewer(run) || (status !== "agent" && currentWorkTurn()?.gates === "loop")) return [];

  // At a gate the revision also rises when a new worker starts, which is no progress.
  const [verb, progress] = status === "agent" ? ["next", revision] : ["wait", `${index} ${commit}`];
  const text = `The run of item ${id} is at its ${step.type} step: board run ${verb} ${id}`;
  return [{ kind: "run", key: `run ${id} ${progress}`, at: updatedAt, text }];
}

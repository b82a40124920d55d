import { asksAnsweredByVerdict, isReviewRequest, type MessageSummary, openAsks } from "../core/mail/asks";
import { type ItemLookup, lookUpAmong } from "../core/rules/dependencies";
import { flowOf } from "../core/rules/flows";
import { isMove, isUnderWay, latestMove, workerOf } from "../core/rules/history";
import { byPriority, nextMoveOn } from "../core/rules/next-move";
import { hasLiveRun, reviewerOf } from "../core/rules/run-rules";
import { HUMAN } from "../core/rules/states";
import { type Contents, readOpenContents, unattendedMail } from "../core/views/contents";
import { takeableItems } from "../runs/backlog/take-with";
import type { RunView } from "../runs/operations/view";
import type { BoardItem } from "../store/items/item-format";
import { readBoard } from "../store/journal/snapshot";
import { isLeased } from "../store/local/lease";
import type { Board } from "../store/locate/board";
import { readCursor } from "../store/mail/inbox-files";

// Which moves on the board are an agent's, by the same rules as `board inbox`.

const MOST_UNDER_WAY = 2;
const MOST_REJECTIONS = 5;
const LONG_WAIT_MS = 600_000;

/** What one turn of the agent's command is for. `key` stays the same until the work has moved. */
export type Job = { key: string } & (
  | { kind: "mail"; messages: MessageSummary[]; item?: undefined }
  | { kind: "ask"; ask: MessageSummary; item: BoardItem | undefined }
  | ItemJob
);

export interface ItemJob {
  /** "step" and "gate" are a run's, and "work" is on an item without one. */
  kind: "review" | "work" | "step" | "gate";
  item: BoardItem;
  /** Unread mail is about this item. */
  hasMail: boolean;
}

/** An item that the loop itself can take, or whose run it can start. */
export interface Take {
  kind: "take";
  key: string;
  item: BoardItem;
}

export interface Workload {
  /** What the agent's command can do now, in order. */
  jobs: Job[];
  takes: Take[];
  /** For the person, if the agent's work has long waited for a reviewer that has no loop. */
  unreviewed: string | undefined;
  /** The agent's mail that asks for attention. */
  unattended: MessageSummary[];
}

/** `runs` are the agent's own. With `keepsGates` the loop starts their gates, so those are no jobs. */
export function workloadOf(board: Board, agent: string, runs: RunView[], keepsGates: boolean): Workload {
  const contents = readOpenContents(readBoard(board));
  const { items } = contents;
  const lookUp = lookUpAmong(items);
  const asks = openAsks(contents.messages, lookUp);
  const unattended = unattendedMailTo(contents, agent);
  const unread = unattended.filter(needsOwnTurn);

  const own = items.filter((item) => workerOf(item) === agent && (isUnderWay(item) || hasLiveRun(item)));
  const unstarted = own.filter((item) => item.state !== "ready-for-review" && needsRun(board, item));
  const itemJobs = items
    .filter((item) => nextMoveOn(item, lookUp)?.agent === agent && item.state !== "todo")
    .filter((item) => !unstarted.includes(item) && !questionOn(item, agent, asks))
    .sort(byPriority)
    .flatMap((item) => {
      const found = kindOfJob(item, runs, keepsGates);
      return found ? [{ ...found, item, hasMail: unread.some((message) => message.item === item.id) }] : [];
    });

  const otherMail = unread.filter((message) => !itemJobs.some(({ item }) => item.id === message.item));
  const questions = asks.filter((ask) => ask.to === agent && !asksForReview(ask, lookUp));
  const jobs: Job[] = [
    ...otherMail
      .slice(0, 1)
      .map(({ number }) => ({ kind: "mail" as const, key: `mail ${number}`, messages: otherMail })),
    ...questions.map((ask) => ({
      kind: "ask" as const,
      key: `ask ${ask.number}`,
      ask,
      item: ask.item === null ? undefined : lookUp(ask.item),
    })),
    ...itemJobs.filter(({ kind }) => kind === "review"),
    ...itemJobs.filter(({ kind }) => kind !== "review"),
  ];

  const isOnHold = (item: BoardItem): boolean =>
    item.run?.pause !== undefined ||
    nextMoveOn(item, lookUp)?.agent === HUMAN ||
    questionOn(item, agent, asks)?.to === HUMAN;
  const hasRoom = own.filter((item) => !isOnHold(item)).length < MOST_UNDER_WAY;
  const toTake = [...unstarted, ...(hasRoom ? takeableItems(board, items, agent) : [])];
  return {
    jobs,
    takes: toTake.map((item) => ({ kind: "take", key: `take ${item.id}`, item })),
    unreviewed: own.map((item) => absentReviewerOf(board, item)).find(Boolean),
    unattended,
  };
}

function absentReviewerOf(board: Board, item: BoardItem): string | undefined {
  const reviewer = item.state === "ready-for-review" ? (reviewerOf(item) ?? HUMAN) : HUMAN;
  const waitedMs = Date.now() - Date.parse(item.updatedAt);
  if (reviewer === HUMAN || waitedMs < LONG_WAIT_MS || isLeased(board, reviewer)) return undefined;
  return `Item ${item.id} waits for a review by ${reviewer}. Start \`board work ${reviewer}\`, or take the review with \`board edit ${item.id} --reviewer ${HUMAN}\`.`;
}

/**
 * The number from which a turn reads its mail. Agents handle requests and verdicts through `board log`, so those stay
 * unread, and a turn would otherwise get the whole night's again.
 */
export function firstMailFor(board: Board, agent: string, job: Job, { unattended }: Workload): number {
  const isWanted = (one: MessageSummary): boolean =>
    needsOwnTurn(one) || one.item === job.item?.id || (job.kind === "ask" && one.number === job.ask.number);
  const first = unattended.find(isWanted)?.number;
  // Mail that git has brought in lies below the cursor.
  return first && first - 1 > readCursor(readBoard(board), agent) ? first : 1;
}

/**
 * The number of the first unread message that is no part of this job. An agent that is told to do one thing may read
 * such mail and leave it, so it must stay unread for a turn of its own.
 */
export function firstMailBeside(board: Board, agent: string, job: Job): number {
  if (job.kind === "mail") return Infinity;
  const unread = unattendedMailTo(readOpenContents(readBoard(board)), agent).filter(needsOwnTurn);
  return unread.find(({ item }) => item !== job.item?.id)?.number ?? Infinity;
}

/** Why an item without a run should go to the person, if its worker and its reviewer cannot agree. A run has its own limit. */
export function endlessReviewOf({ history }: BoardItem): string | undefined {
  const sinceBlocked = history.slice(history.findLastIndex(({ to }) => to === "blocked") + 1);
  const rejections = sinceBlocked.filter((entry) => isMove(entry) && entry.to === "changes-requested").length;
  return rejections >= MOST_REJECTIONS ? `Changes were requested ${rejections} times.` : undefined;
}

function unattendedMailTo(contents: Contents, agent: string): MessageSummary[] {
  return unattendedMail(contents).filter((one) => one.to === agent);
}

/** An ask is a job by itself. A verdict or a run's notice only says how its item stands, which makes a job if one is due. */
function needsOwnTurn({ ask, verdict, notice, withdraw }: MessageSummary): boolean {
  return !(ask || verdict || notice || withdraw);
}

function kindOfJob(
  item: BoardItem,
  runs: RunView[],
  keepsGates: boolean,
): Pick<Job & ItemJob, "kind" | "key"> | undefined {
  const { id, state } = item;
  // Comments and edits are left out: an agent that only writes "still trying" makes no progress.
  const moved = item.history.filter((entry) => isMove(entry) || entry.requested).length;
  if (state === "ready-for-review" && reviewerOf(item)) return { kind: "review", key: `review ${id} ${moved}` };
  if (!hasLiveRun(item)) return { kind: "work", key: `work ${id} ${moved}` };

  const run = runs.find((one) => one.item === id);
  if (run?.status === "agent") return { kind: "step", key: `step ${id} ${run.revision}` };
  // The key leaves out `run.revision`, which rises whenever a gate's worker is restarted, though the run has not moved.
  return run?.worker === "missing" && !keepsGates
    ? { kind: "gate", key: `gate ${id} ${run.index} ${run.commit}` }
    : undefined;
}

/** It was taken, but its run never started: the set-up failed, or the loop was killed in between. */
function needsRun(board: Board, item: BoardItem): boolean {
  return !hasLiveRun(item) && flowOf(board, item) !== undefined;
}

/** The agent has asked something about the item since it last moved, and cannot go on without the answer. */
function questionOn(item: BoardItem, agent: string, asks: MessageSummary[]): MessageSummary | undefined {
  const since = latestMove(item)?.at ?? "";
  return asks.find((ask) => ask.from === agent && ask.item === item.id && ask.at > since && !isReviewRequest(ask));
}

/** The verdict will answer it, so it needs no turn of its own. */
function asksForReview(ask: MessageSummary, lookUp: ItemLookup): boolean {
  const item = ask.item === null ? undefined : lookUp(ask.item);
  if (!item) return false;
  if (isReviewRequest(ask) && (ask.request || hasLiveRun(item))) return true;
  return (
    item.state === "ready-for-review" &&
    reviewerOf(item) === ask.to &&
    asksAnsweredByVerdict([ask], item, ask.to).length > 0
  );
}

import { latestMove } from "../../core/rules/history";
import { HUMAN } from "../../core/rules/states";
import { tipOf } from "../../git/branches";
import { shortCommit } from "../../git/git";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { type BoardMessage, inboxOf, inboxOwners, readMessageFile } from "../../store/mail/inbox-files";
import { isLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { listNumbered } from "../../store/series/numbering";
import { Code } from "../code";
import type { Occurrence } from "./events";
import { isUnderJudgement, itemStateOf, needsWorker } from "./position";
import { runKeyOf, type Standing } from "./record";
import { readStanding, recordIfUnchanged } from "./standing";

type News = [occurrence: Occurrence, by?: string];

/** The run, once it has taken up all that happened outside it: verdicts, answers, commits and merges. */
export function catchUp(board: Board, id: number): Standing {
  const snapshot = readBoard(board);
  let standing = readStanding(snapshot, id);
  while (isLive(standing.run)) {
    const news =
      verdictOn(snapshot, standing) ??
      answerTo(snapshot, standing.run) ??
      strayItem(standing) ??
      newsFromGit(board, standing.run);
    if (!news) break;
    const after = recordIfUnchanged(board, standing, ...news);
    if (!after) return catchUp(board, id);
    standing = after;
  }
  return standing;
}

/** Catches up, lets `decide` look at git and name an event, and records it; from the top if the run changed meanwhile. */
export function act(board: Board, id: number, by: string | null, decide: (standing: Standing) => Occurrence): Standing {
  for (;;) {
    const seen = catchUp(board, id);
    const after = recordIfUnchanged(board, seen, decide(seen), by);
    if (after) return after;
  }
}

function verdictOn(snapshot: Snapshot, { run, item }: Standing): News | undefined {
  const move = latestMove(item);
  const isVerdict = move?.to === item.state && move.by === item.reviewer && move.commit === run.commit;
  if (!isVerdict || itemStateOf(run) !== "ready-for-review" || item.state === "ready-for-review") return undefined;
  const since = run.ask?.at ?? move.at;
  const message = findSince(
    snapshot,
    since,
    ({ from, at, verdict }) => from === move.by && at === move.at && !!verdict,
  );
  if (!message) return undefined;
  const { from, verdict } = message;
  const detail = textOf(message);
  if (verdict === "changes-requested")
    return [{ kind: "verdict", outcome: { result: verdict, reason: `${from} requested changes.`, detail } }, from];
  // Where a program reviews, nobody's approval stands in for it.
  if (needsWorker(run)) return undefined;
  const moved = movedTip(snapshot.board, run);
  const outcome = moved ? movedOutcome(moved) : { result: "passed" as const, reason: `${from} approved.` };
  return [{ kind: "verdict", outcome }, from];
}

/** The reply to the run's question, or its withdrawal. */
function answerTo(snapshot: Snapshot, { pause, ask }: Run): News | undefined {
  if (pause?.kind !== "question" || !ask) return undefined;
  const closes = ({ from, to, re, withdraw }: BoardMessage): boolean =>
    !!(
      (from === HUMAN && re?.includes(ask.number)) ||
      (from === ask.from && to === HUMAN && withdraw?.includes(ask.number))
    );
  const message = findSince(snapshot, ask.at, closes);
  const answer = message?.re?.includes(ask.number) ? textOf(message) : undefined;
  return message && [{ kind: "answered", answer, sent: true }, message.from];
}

/** After a hand edit, or a move by a tool that knows no runs. */
function strayItem({ run, item }: Standing): News | undefined {
  const isInPlace = item.state === itemStateOf(run) && JSON.stringify(item.run) === JSON.stringify(runKeyOf(run));
  return isInPlace ? undefined : [{ kind: "item-strayed" }];
}

function newsFromGit(board: Board, run: Run): News | undefined {
  if (run.fix?.commit && run.pause?.kind === "fix-merge") {
    const code = new Code(board, run);
    const base = tipOf(run.repository, run.base);
    return base && code.holds(base, run.fix.start, run.fix.commit) ? [code.mergeBase("fix-merged")] : undefined;
  }
  // A worker judges its own gate.
  if (!isUnderJudgement(run) || run.fix || run.status === "blocked" || needsWorker(run)) return undefined;
  const tip = run.pause?.kind === "question" ? undefined : movedTip(board, run);
  if (!tip) return undefined;
  return [run.ask ? { kind: "gate-ended", outcome: movedOutcome(tip) } : { kind: "code-moved", tip }];
}

function movedTip(board: Board, run: Run): string | undefined {
  const code = new Code(board, run);
  const tip = code.tip();
  return tip && code.differs(run.commit, tip) ? tip : undefined;
}

export function movedOutcome(tip: string): { result: "moved"; tip: string; reason: string } {
  return { result: "moved", tip, reason: `The branch moved to ${shortCommit(tip)}, so the result does not count.` };
}

/** Reads each inbox backwards, and only as far as `since`. */
function findSince(
  snapshot: Snapshot,
  since: string,
  fits: (message: BoardMessage) => boolean,
): BoardMessage | undefined {
  for (const agent of inboxOwners(snapshot)) {
    for (const entry of listNumbered(snapshot, inboxOf(agent)).reverse()) {
      const message = snapshot.tolerating(() => readMessageFile(snapshot, agent, entry));
      if (message?.at && message.at < since) break;
      if (message && fits(message)) return message;
    }
  }
  return undefined;
}

function textOf({ subject, body }: BoardMessage): string {
  return body ? `${subject}\n\n${body}` : subject;
}

import { latestMove } from "../../core/rules/history";
import { HUMAN } from "../../core/rules/states";
import { shortCommit, tryGit } from "../../git/git";
import type { Snapshot } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { type BoardMessage, inboxOf, inboxOwners, readMessageFile } from "../../store/mail/inbox-files";
import type { BoardItemRun } from "../../store/runs/item-run-format";
import { findRun, isLive } from "../../store/runs/run-files";
import type { Pause, Run } from "../../store/runs/run-format";
import { listNumbered } from "../../store/series/numbering";
import { isImplement } from "../steps/step-types";
import { TaskBranch } from "../task-branch";
import type { News } from "./events";
import { currentStep, isUnderJudgement, itemStateOf, needsWorker, repairsBase } from "./position";
import { bodyEditsOf, type RunAndItem, runKeyOf } from "./record";

/** The next thing that has happened outside a run, and that the run has not taken up. */
export function nextNews(snapshot: Snapshot, current: RunAndItem): News | undefined {
  return (
    verdictOn(snapshot, current) ??
    answerTo(snapshot, current) ??
    changedTask(current) ??
    strayItem(current) ??
    endOfWait(snapshot, current.run) ??
    movedCode(snapshot.board, current.run)
  );
}

export function movedOutcome(tip: string): { result: "moved"; tip: string; reason: string } {
  return { result: "moved", tip, reason: `The branch moved to ${shortCommit(tip)}, so the result does not count.` };
}

function verdictOn(snapshot: Snapshot, { run, item }: RunAndItem): News | undefined {
  const move = latestMove(item);
  const isVerdict = move?.to === item.state && move.by === (item.reviewer ?? HUMAN) && move.commit === run.commit;
  if (!isVerdict || itemStateOf(run) !== "ready-for-review" || item.state === "ready-for-review") return undefined;

  // A verdict's move and its message are written together, with one stamp. A move without a message is a hand edit.
  const isItsMessage = ({ from, at, verdict }: BoardMessage): boolean =>
    from === move.by && at === move.at && verdict === move.to;
  const message = findReply(snapshot, run, isItsMessage, true);
  if (!message) return undefined;

  const { from, verdict } = message;
  if (verdict === "changes-requested") {
    const outcome = { result: verdict, reason: `${from} requested changes.`, detail: textOf(message) };
    return [{ kind: "verdict", outcome }, from];
  }
  // Ignore a mailed approval if `review.command` is this run's reviewer, or if the item's body was edited after the hand-in.
  if (needsWorker(run) || changedTask({ run, item })) return undefined;
  const moved = new TaskBranch(snapshot.board, run).movedFrom(run.commit);
  const outcome = moved
    ? movedOutcome(moved)
    : { result: "passed" as const, reason: `${from} approved.`, detail: message.body ? textOf(message) : undefined };
  return [{ kind: "verdict", outcome }, from];
}

/** The reply to the run's question, or its withdrawal. */
function answerTo(snapshot: Snapshot, { run, item }: RunAndItem): News | undefined {
  const { pause, ask } = run;
  if (pause?.kind !== "question" || !ask) return undefined;

  const answers = ({ from, re }: BoardMessage): boolean => from === HUMAN && !!re?.includes(ask.number);
  const withdraws = ({ from, to, withdraw }: BoardMessage): boolean =>
    from === ask.from && to === HUMAN && !!withdraw?.includes(ask.number);
  // `send` takes the question off the item, even when it mails the reply to someone else.
  const isClosed = item.run?.question === undefined;
  const message = findReply(snapshot, run, (one) => answers(one) || withdraws(one), isClosed);
  return (
    message && [{ kind: "answered", answer: answers(message) ? textOf(message) : undefined, sent: true }, message.from]
  );
}

/** The item's body was edited after the code was handed in. */
function changedTask({ run, item }: RunAndItem): News | undefined {
  const isEdited = run.bodyEdits !== undefined && bodyEditsOf(item) > run.bodyEdits;
  const isPastImplement = isImplement(currentStep(run))
    ? run.pause?.kind === "no-change"
    : run.steps.slice(0, run.index).some(isImplement);
  const canGoBack = run.status !== "blocked" && run.pause?.kind !== "question" && !run.fix;
  return isEdited && isPastImplement && canGoBack ? [{ kind: "task-changed" }] : undefined;
}

/** The item disagrees with its run: after a hand edit, or a move by a tool that knows nothing of runs. */
function strayItem({ run, item }: RunAndItem): News | undefined {
  // `pause` and `reason` are only for display, and an item that an earlier release wrote has neither.
  const essence = (key?: BoardItemRun): string => JSON.stringify({ ...key, pause: undefined, reason: undefined });
  const isInPlace = item.state === itemStateOf(run) && essence(item.run) === essence(runKeyOf(run));
  return isInPlace ? undefined : [{ kind: "item-strayed" }];
}

/** What the run was waiting for has happened on the base, or in the base's checkout. */
function endOfWait(snapshot: Snapshot, run: Run): News | undefined {
  const { pause, fix, baseFailure } = run;
  const branch = new TaskBranch(snapshot.board, run);
  const goOn = (kind: "fix-merged" | "base-changed" | "way-cleared"): News => [
    { kind, tip: branch.tip() ?? run.commit },
  ];

  if (pause?.kind === "fix-merge" && fix?.commit) {
    const base = branch.baseTip();
    if (!base || base === (baseFailure?.commit ?? fix.start)) return undefined;
    // Any other commit may have cured the base too: whoever broke it often repairs it.
    return goOn(branch.holds(base, { fork: fix.start, tip: fix.commit }) ? "fix-merged" : "base-changed");
  }
  if (pause?.kind === "base-fix" && baseFailure?.waitsFor) {
    const repairer = snapshot.tolerating(() => findRun(snapshot, baseFailure.waitsFor as number));
    const isBeingRepaired = repairer && isLive(repairer) && repairsBase(repairer);
    return isBeingRepaired && branch.baseTip() === baseFailure.commit ? undefined : goOn("base-changed");
  }
  return pause?.obstacle && isCleared(pause.obstacle) ? goOn("way-cleared") : undefined;
}

/** None of the files that were in the way is still changed, untracked or ignored. */
function isCleared({ folder, files }: NonNullable<Pause["obstacle"]>): boolean {
  if (files.length === 0) return false;
  const options = ["--porcelain", "--ignored", "--untracked-files=all"];
  const paths = files.map((file) => `:(literal)${file}`);
  const { ok, stdout } = tryGit(folder, ["--no-optional-locks", "status", ...options, "--", ...paths]);
  return ok && stdout === "";
}

function movedCode(board: Board, run: Run): News | undefined {
  // A worker notices for itself that the code has moved during its gate.
  if (!isUnderJudgement(run) || run.fix || run.status === "blocked" || needsWorker(run)) return undefined;
  const tip = run.pause?.kind === "question" ? undefined : new TaskBranch(board, run).movedFrom(run.commit);
  if (!tip) return undefined;
  return [run.ask ? { kind: "gate-ended", outcome: movedOutcome(tip) } : { kind: "code-moved", tip }];
}

/** Searches the inboxes of `ask.from` and `ask.to`, from the run's ask onwards. With `anywhere`, it then searches all others. */
function findReply(
  snapshot: Snapshot,
  { ask }: Run,
  fits: (message: BoardMessage) => boolean,
  anywhere: boolean,
): BoardMessage | undefined {
  const lowest = new Map(
    ask && [
      [ask.from, (ask.replyAbove ?? 0) + 1],
      [ask.to, ask.number + 1],
    ],
  );
  for (const agent of new Set([...lowest.keys(), ...(anywhere ? inboxOwners(snapshot) : [])])) {
    for (const entry of listNumbered(snapshot, inboxOf(agent), lowest.get(agent) ?? 0).reverse()) {
      const message = snapshot.tolerating(() => readMessageFile(snapshot, agent, entry));
      if (message && fits(message)) return message;
    }
  }
  return undefined;
}

function textOf({ subject, body }: BoardMessage): string {
  return body ? `${subject}\n\n${body}` : subject;
}

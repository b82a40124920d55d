import fs from "node:fs";
import { workerOf } from "../core/rules/history";
import { isOpenTo } from "../core/rules/next-move";
import { isFinished } from "../core/rules/run-rules";
import { HUMAN } from "../core/rules/states";
import { messageOf, timedOut } from "../errors";
import { waitMs } from "../process/wait-ms";
import { variablesOf } from "../process/work-turn";
import { takeWork } from "../runs/backlog/take";
import { readRunAndItem } from "../runs/engine/run-and-item";
import { lostWorktreeOf } from "../runs/task-branch";
import { findItem } from "../store/items/item-files";
import type { BoardItem } from "../store/items/item-format";
import { readBoard } from "../store/journal/snapshot";
import { changeDetector, waitFor } from "../store/journal/wait";
import { type Board, readBoardFile } from "../store/locate/board";
import { inboxOf } from "../store/mail/inbox-files";
import { RUNS } from "../store/runs/run-events";
import { findRun } from "../store/runs/run-files";
import { Alarm } from "./alarm";
import { endlessReviewOf, firstMailBeside, firstMailFor, type Job, type Take, workloadOf } from "./jobs";
import { advanceRuns, Cleaner, keepGatesGoing } from "./own-runs";
import { describeJob, promptFor } from "./prompt";
import { setAside, tellIfBlocked } from "./set-aside";
import { Setbacks } from "./setbacks";
import { type AgentCommand, markReadUpTo, runTurn, tellPerson } from "./turn";
import { nextTurnLog } from "./turn-logs";

/** What the loop has started or seen end. */
export interface WorkEvent {
  event: "took" | "started" | "ended" | "failed" | "set-aside" | "cleaned" | "idle";
  item: number | null;
  /** One line, which holds no text of another agent's. */
  message: string;
  log?: string;
}

export interface WorkInput extends AgentCommand {
  reviewer?: string | undefined;
  gates?: boolean | undefined;
  timeoutMs?: number | undefined;
}

export type Report = (event: WorkEvent) => void;

/** If the first item cannot be started, the next few show whether any can. */
const MOST_TAKES_TRIED = 3;
/** How often to look for what changes no file of the board: a gate's worker that died, or a worktree that was left. */
const BUSY_LOOK_MS = 2000;
const IDLE_POLL_MS = 1000;

/** All that it must remember is on the board, so it may be killed at any moment. Only its counts of tries start again. */
export class Loop {
  private readonly board: Board;
  private readonly input: WorkInput;
  private readonly report: Report;
  private readonly cleaner: Cleaner;
  /** Apart, since a command that works says nothing about a project's set-up that fails. */
  private readonly turns: Setbacks;
  private readonly takes: Setbacks;
  private readonly looks: Setbacks;
  private readonly absentReviewer: Alarm;
  /** Work that was set aside, and that the board still shows because it could not record that. */
  private abandoned: string[] = [];
  private lastEvent: WorkEvent["event"] | undefined;

  constructor(board: Board, input: WorkInput, report: Report) {
    this.board = board;
    this.input = input;
    this.report = (event): void => {
      this.lastEvent = event.event;
      report(event);
    };
    this.cleaner = new Cleaner(board, input.agent);
    this.turns = this.setbacksOf(`The command of ${input.agent}`);
    this.takes = this.setbacksOf(`Starting an item for ${input.agent}`);
    this.looks = this.setbacksOf(`Looking for work for ${input.agent}`);
    this.absentReviewer = new Alarm(board, input.agent, `${input.agent} waits for a reviewer that is not running`);
  }

  async run(): Promise<never> {
    const { board, input } = this;
    const { agent, timeoutMs = Number.MAX_SAFE_INTEGER } = input;
    const idle = { folder: inboxOf(agent).folder, timeoutMs, intervalMs: IDLE_POLL_MS };

    for (;;) {
      const next = await waitFor(board, idle, () => {
        const found = this.look();
        if (!found && this.lastEvent !== "idle")
          this.report({ event: "idle", item: null, message: "waiting for work" });
        return found;
      });
      if (!next)
        throw timedOut(
          `${agent} has had nothing to do for ${timeoutMs / 1000} s.`,
          `\`board inbox ${HUMAN}\` shows what waits for you.`,
        );
      await next();
    }
  }

  /** A fault such as a broken config may be mended during the night, so only the loss of the board ends the loop. */
  private look(): (() => unknown) | undefined {
    const { board, looks } = this;
    readBoardFile(board);
    this.input.lease?.checkHeld();

    try {
      const deed = this.nextDeed();
      looks.record("look", undefined);
      return deed;
    } catch (error) {
      looks.record("look", failureOf(error));
      this.report({ event: "failed", item: null, message: `looking for work ${failureOf(error)}` });
      return () => waitMs(looks.restMs());
    }
  }

  /** What to do now. Nothing means idle: to rest after a failure, or to wait for a gate, is not. */
  private nextDeed(): (() => unknown) | undefined {
    const { board, turns, takes, cleaner } = this;
    const { agent, gates = false } = this.input;

    const hasChanged = changeDetector(board, inboxOf(agent).folder);
    const runs = advanceRuns(board, agent, gates);
    for (const line of cleaner.clean(runs)) this.report({ event: "cleaned", ...line });
    const workload = workloadOf(board, agent, runs, gates);
    if (workload.unreviewed) this.absentReviewer.raise(workload.unreviewed);
    else this.absentReviewer.clear();

    const keys = [...workload.jobs, ...workload.takes].map(({ key }) => key);
    this.abandoned = this.abandoned.filter((key) => keys.includes(key));
    const isKept = ({ key }: Job | Take): boolean => !this.abandoned.includes(key);
    const jobs = workload.jobs.filter(isKept);
    const job = turns.choose(jobs);
    const mayTake = !job || turns.needsOtherWork(jobs);
    const firstTake = takes.choose(workload.takes.filter(isKept).slice(0, MOST_TAKES_TRIED));
    const take = mayTake ? firstTake : undefined;

    const endless = job?.kind === "work" && endlessReviewOf(job.item);
    if (endless) return () => this.setAside(job, endless);
    // The command would otherwise be started in the main checkout, and commit there.
    const lost = job?.kind === "step" && lostWorktreeOf(readRunAndItem(readBoard(board), job.item.id).run);
    if (lost) return () => this.setAside(job, `${lost.fact} ${lost.remedy}`);
    const jobsFault = job && turns.reasonToSetAside(job.key);
    if (jobsFault) return () => this.setAside(job, `The command of ${agent} ${jobsFault}.`);
    const takesFault = take && takes.reasonToSetAside(take.key);
    if (takesFault) return () => this.setAside(take, `\`board take\` ${takesFault}.`);

    if (take && takes.restMs() === 0) return () => this.take(take);
    if (job && turns.restMs() === 0) return () => this.takeTurn(job, firstMailFor(board, agent, job, workload));

    const mustPoll = cleaner.isDue || runs.some(({ worker }) => worker !== "unneeded");
    const timeoutMs = Math.min(
      job ? turns.restMs() : Infinity,
      take ? takes.restMs() : Infinity,
      mustPoll ? BUSY_LOOK_MS : Infinity,
    );
    if (timeoutMs === Infinity) return undefined;
    return () => waitFor(board, { folder: RUNS, timeoutMs }, () => hasChanged() || undefined);
  }

  private async takeTurn(job: Job, firstMail: number): Promise<void> {
    const { board, input } = this;
    const { agent } = input;
    const gates = input.gates ? "loop" : "agent";
    const what = describeJob(job);
    const item = job.item?.id ?? null;
    const cwd = folderOf(board, job.item);
    const log = nextTurnLog(board, agent);
    const variables = {
      ...variablesOf({ gates, item: job.item?.id }),
      WARLOCK_MAIN_CHECKOUT: board.checkout?.main ?? board.project,
    };

    const batch: [number, number] = [firstMail, 0];
    const turn = runTurn(board, input, { cwd, log, variables, batch, input: promptFor(agent, job, gates) });
    this.report({ event: "started", item, message: `started ${what}`, log: log.path });
    const { failure, read } = await this.keepingGates(turn);

    if (!failure && read > 0) markReadUpTo(board, agent, Math.min(read, firstMailBeside(board, agent, job) - 1));
    if (job.kind === "work") tellIfBlocked(board, agent, job.item.id);
    this.turns.record(job.key, failure, log.path);
    if (failure) this.report({ event: "failed", item, message: `${what}: the command ${failure}`, log: log.path });
    else this.report({ event: "ended", item, message: `ended ${what}`, log: log.path });
  }

  private async take({ key, item: { id } }: Take): Promise<void> {
    const { agent: by, reviewer } = this.input;
    try {
      // The setup commands that this runs are the base branch's, and not an unreviewed branch's.
      await this.keepingGates(takeWork(this.board, { id, by, reviewer }, { mayRunCommands: true }));
      this.takes.record(key, undefined);
      this.report({ event: "took", item: id, message: `took item ${id}` });
    } catch (error) {
      // Another agent was quicker.
      const now = findItem(readBoard(this.board), id);
      if (!now || (workerOf(now) !== by && !isOpenTo(now, by))) return;
      this.takes.record(key, failureOf(error));
      this.report({ event: "failed", item: id, message: `the start of item ${id} ${failureOf(error)}` });
    }
  }

  private keepingGates<T>(busy: Promise<T>): Promise<T> {
    return this.input.gates ? keepGatesGoing(this.board, this.input.agent, busy) : busy;
  }

  private setAside(job: Job | Take, why: string): void {
    const { board, input } = this;
    const what = describeJob(job);
    this.report({ event: "set-aside", item: job.item?.id ?? null, message: `set aside ${what}. ${why}` });
    this.abandoned.push(job.key);
    try {
      setAside(board, input.agent, job, why);
    } catch (error) {
      const body = `${why}\n\nThe board could not record that: ${messageOf(error)}`;
      tellPerson(board, input.agent, `Set aside: ${what}`, body, { item: job.item?.id });
    }
  }

  private setbacksOf(what: string): Setbacks {
    const alarm = new Alarm(this.board, this.input.agent, `${what} keeps failing`);
    const goesOn = "`board work` goes on trying, with pauses of up to ten minutes, and withdraws this once it works.";
    return new Setbacks(
      (failure) => alarm.raise(`${what} ${failure}.\n\n${goesOn}`),
      () => alarm.clear(),
    );
  }
}

/** Where the item's work lies, if that still exists. */
function folderOf(board: Board, item: BoardItem | undefined): string {
  if (!item || isFinished(item)) return board.cwd;
  const snapshot = readBoard(board);
  const run = snapshot.tolerating(() => findRun(snapshot, item.id));
  const folders = [run?.fix?.worktree, run?.worktree, item.checkout];
  return folders.find((folder) => folder && fs.existsSync(folder)) ?? board.cwd;
}

/** The first line only: later ones may be a setup command's output, which must stay in its log. */
function failureOf(error: unknown): string {
  return `failed: ${messageOf(error).split("\n")[0]?.replace(/\.$/, "")}`;
}

import { someOf } from "../../core/counted";
import { checkOutFresh, folderForCheckout, removeFreshCheckout } from "../../git/fresh-checkout";
import { readBoard } from "../../store/journal/snapshot";
import type { LocalFile } from "../../store/local/local-files";
import type { Board } from "../../store/locate/board";
import { findRun, localRunFile } from "../../store/runs/run-files";
import type { CheckCommand, Failure, Run } from "../../store/runs/run-format";
import type { GateOutcome } from "../engine/events";
import { movedOutcome } from "../engine/news";
import { awaitsAttempt } from "../engine/position";
import { TaskBranch } from "../task-branch";
import { type Command, runCommand } from "./command";
import { type Activity, heartbeatOf } from "./heartbeat";
import { CHECKOUT_NOTE } from "./logs";
import { WorkerTurns } from "./turns";

/** One worker's try at one gate. */
export class Attempt {
  readonly board: Board;
  readonly run: Run;
  readonly branch: TaskBranch;
  readonly turns: WorkerTurns;

  private commands = 0;
  private readonly checkouts: string[] = [];

  constructor(board: Board, run: Run) {
    this.board = board;
    this.run = run;
    this.branch = new TaskBranch(board, run);
    this.turns = new WorkerTurns(board, run);
  }

  file(name: string): LocalFile {
    return localRunFile(this.board, this.run.item, `${this.run.attempt}-${name}`);
  }

  announce(activity?: Activity): void {
    heartbeatOf(this.board, this.run).replace(JSON.stringify(activity ?? {}));
  }

  /** False once the run was reset, or another worker has taken over. */
  isCurrent(): boolean {
    const run = findRun(readBoard(this.board), this.run.item);
    return run !== undefined && awaitsAttempt(run, this.run.attempt);
  }

  /** Runs one of the project's commands, by default in the task's checkout. Only a failed one's log is kept. */
  async execute({ name, ...command }: CheckCommand & Partial<Command>): Promise<Failure | undefined> {
    const logName = `${this.run.attempt}-${++this.commands}.log`;
    const log = localRunFile(this.board, this.run.item, logName);
    this.announce({ name, command: command.run, startedAt: new Date().toISOString(), log: logName });

    const how = await runCommand(this.run, { cwd: this.run.worktree, ...command, log });
    if (how !== undefined) return { name, command: command.run, how, log: logName };
    log.remove();
    return undefined;
  }

  /** Removing a checkout is slow, so `pruneLocalFiles` does it once the result is out. It finds the folder by the note. */
  inFreshCheckout<T>(commit: string, use: (folder: string) => Promise<T>): Promise<T> {
    const folder = folderForCheckout(this.run.repository);
    this.file(`${this.checkouts.push(folder)}${CHECKOUT_NOTE}`).replace(folder);
    checkOutFresh(this.run.repository, commit, folder);
    return use(folder);
  }

  removeCheckouts(): void {
    for (const folder of this.checkouts) removeFreshCheckout(folder);
  }

  /** How the task's checkout differs from the commit under judgement, if it does. */
  disturbance(): (GateOutcome & { dirty?: true }) | undefined {
    const checkout = this.branch.checkout();
    if (typeof checkout === "string") return { result: "stuck", reason: checkout };
    const { commit: tip, dirty } = checkout;
    if (this.branch.differs(this.run.commit, tip)) return movedOutcome(tip);
    if (dirty.length === 0) return undefined;
    const reason = `The tree is not clean, so the result does not count. Commit or remove, or if a check writes them, have git ignore: ${someOf(dirty)}.`;
    return { result: "moved", tip, reason, dirty: true };
  }

  /** Runs a gate that reads the task's checkout. Its result counts only if that held the judged commit throughout. */
  async inUndisturbedCheckout(gate: () => Promise<GateOutcome>): Promise<GateOutcome> {
    const before = this.disturbance();
    // A dirty tree voids the result too, but the gate still runs, which gives the agent time to clean up.
    if (before && !before.dirty) return before;
    const outcome = await gate();
    return this.disturbance() ?? before ?? outcome;
  }
}

import { readBoard } from "../../store/journal/snapshot";
import type { LocalFile } from "../../store/local/local-files";
import { tailOf } from "../../store/local/log-tail";
import type { Board } from "../../store/locate/board";
import { findRun, localRunFile } from "../../store/runs/run-files";
import type { CheckCommand, Run } from "../../store/runs/run-format";
import { Code } from "../code";
import { movedOutcome } from "../engine/catch-up";
import type { GateOutcome } from "../engine/events";
import { isHeld } from "../engine/position";
import { listFiles } from "../wording";
import { type Command, runCommand } from "./command";
import { type Activity, heartbeatOf } from "./heartbeat";

export interface Failure {
  /** Such as "exited with 1". */
  how: string;
  log: string;
  tail: string;
}

/** One worker's try at one gate. */
export class Attempt {
  readonly board: Board;
  readonly run: Run;
  readonly code: Code;

  private commands = 0;

  constructor(board: Board, run: Run) {
    this.board = board;
    this.run = run;
    this.code = new Code(board, run);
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
    return run !== undefined && isHeld(run, this.run.attempt);
  }

  async execute({ name, ...command }: CheckCommand & Partial<Command>): Promise<Failure | undefined> {
    const logName = `${++this.commands}.log`;
    const log = this.file(logName);
    this.announce({
      name,
      command: command.run,
      startedAt: new Date().toISOString(),
      log: `${this.run.attempt}-${logName}`,
    });
    const how = await runCommand(this.run, { cwd: this.run.worktree, ...command, log });
    return how === undefined ? undefined : { how, log: log.path, tail: tailOf(log) };
  }

  /** How the checkout differs from the commit under judgement, if it does. */
  disturbance(): (GateOutcome & { dirty?: true }) | undefined {
    const checkout = this.code.checkout();
    if (typeof checkout === "string") return { result: "stuck", reason: checkout };
    const { commit: tip, dirty } = checkout;
    if (this.code.differs(this.run.commit, tip)) return movedOutcome(tip);
    if (dirty.length === 0) return undefined;
    const reason = `The tree is not clean, so the result does not count. Commit or remove, or if a check writes them, have git ignore: ${listFiles(dirty)}.`;
    return { result: "moved", tip, reason, dirty: true };
  }
}

import fs from "node:fs";
import { CONFIG_FILE } from "../core/rules/flows";
import { pathsWithoutBoard } from "../core/rules/landing";
import { shellWord } from "../core/shell-word";
import { forkPoint, tipOf, tipsOf } from "../git/branches";
import { filesBetween } from "../git/changes";
import { tipInFile } from "../git/head";
import { forkBeforeOwnWork, holdsWork, type Work } from "../git/work";
import { type CheckoutState, checkoutState, reconnectWorktree } from "../git/worktrees";
import { bestEffort } from "../store/disk/disk";
import type { Board } from "../store/locate/board";
import { findCheckout } from "../store/locate/checkout";
import type { Run } from "../store/runs/run-format";

type Place = Pick<Run, "repository" | "worktree" | "branch" | "base" | "start" | "fix">;

/** What git says about a run's branch, its checkout and its base. */
export class TaskBranch {
  /** Pathspecs that leave the board's own folder out. */
  readonly paths: string[];
  private readonly run: Place;

  constructor(board: Board, run: Place) {
    this.run = run;
    this.paths = pathsWithoutBoard(board, run.repository);
  }

  tip(): string | undefined {
    return this.tipOfBranch(this.run.branch);
  }

  baseTip(): string | undefined {
    return this.tipOfBranch(this.run.base);
  }

  /** The tips of the base and of its fetched upstream. */
  bases(): string[] {
    return tipsOf(this.run.repository, this.run.base);
  }

  /** The branch's tip, if its files differ from those of `commit`. */
  movedFrom(commit: string): string | undefined {
    const tip = this.tip();
    return tip && this.differs(commit, tip) ? tip : undefined;
  }

  /** What the branch has done up to `tip`, and whether it changes the config, which no task may. */
  workUpTo(tip: string): Work & { changesConfig: boolean } {
    const { repository, branch, start } = this.run;
    const shared = forkPoint(repository, tip, this.bases());
    return {
      fork: forkBeforeOwnWork(repository, branch, { fork: shared, tip }, start ?? shared, this.paths),
      tip,
      changesConfig: filesBetween(repository, shared, tip, [CONFIG_FILE]).length > 0,
    };
  }

  files(from: string, to: string): string[] {
    return filesBetween(this.run.repository, from, to, this.paths);
  }

  differs(from: string, to: string): boolean {
    return this.files(from, to).length > 0;
  }

  holds(commit: string, work: Work): boolean {
    return holdsWork(this.run.repository, commit, work, this.paths);
  }

  /** The state of the branch's checkout, or why there is none and how to get it back. */
  checkout(): CheckoutState | string {
    const { worktree, branch } = this.run;
    const state = checkoutState(worktree, this.paths);
    if (state?.branch === branch) return state;
    if (state) return `${worktree} is not on the run's branch. Go back with \`git switch ${shellWord(branch)}\`.`;
    return `The worktree is gone. Restore it with \`git worktree add --force ${shellWord(worktree)} ${shellWord(branch)}\`.`;
  }

  /** Git links a worktree and its repository by absolute paths, which break when the project is moved. */
  reconnect(): void {
    const { repository, worktree, fix } = this.run;
    const home = findCheckout(repository);
    for (const folder of [worktree, fix?.worktree]) {
      if (home && folder) bestEffort(() => reconnectWorktree(home.commonDirectory, folder));
    }
  }

  private tipOfBranch(branch: string): string | undefined {
    const { repository } = this.run;
    // Starting git would be the slowest part of `run next`, so read the branch's file if it has one.
    return tipInFile(findCheckout(repository)?.commonDirectory ?? repository, branch) ?? tipOf(repository, branch);
  }
}

/** Says so if the folder in which the run works has been deleted. Its commits are still on the branch. */
export function lostWorktreeOf(run: Run): { fact: string; remedy: string } | undefined {
  const { worktree, branch } = run.fix ?? run;
  if (fs.existsSync(worktree)) return undefined;
  return {
    fact: `The worktree of item ${run.item} is gone.`,
    remedy: `Restore it with \`git worktree add --force ${shellWord(worktree)} ${shellWord(branch)}\`.`,
  };
}

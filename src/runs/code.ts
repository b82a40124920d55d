import fs from "node:fs";
import path from "node:path";
import { shellWord } from "../core/shell-word";
import { forkPoint, tipOf, tipsOf } from "../git/branches";
import { filesBetween, holdsWork } from "../git/changes";
import { type CheckoutState, checkoutState, mergeInto } from "../git/worktrees";
import { bestEffort } from "../store/disk/disk";
import type { Board } from "../store/locate/board";
import { findCheckout, isInside } from "../store/locate/checkout";
import type { Run } from "../store/runs/run-format";
import type { Occurrence } from "./engine/events";
import { CONFIG_FILE } from "./engine/position";

/** What git says about a run's code. */
export class Code {
  /** Everything but the board, which may be committed with the code. */
  readonly paths: string[];
  private readonly run: Pick<Run, "repository" | "worktree" | "branch" | "base">;

  constructor(board: Board, run: Code["run"]) {
    this.run = run;
    const folder = path.relative(run.repository, board.directory).replaceAll(path.sep, "/");
    this.paths = isInside(run.repository, board.directory) ? [`:(top,literal,exclude)${folder}`] : [];
  }

  tip(): string | undefined {
    const { repository, branch } = this.run;
    // Starting git would be the dearest part of `next`. A branch that has a file of its own is where that file says.
    const file = path.join(findCheckout(repository)?.commonDirectory ?? repository, "refs/heads", branch);
    return (
      bestEffort(() => fs.readFileSync(file, "utf8"))?.match(/^[0-9a-f]{40,64}(?=\n$)/)?.[0] ??
      tipOf(repository, branch)
    );
  }

  bases(): string[] {
    return tipsOf(this.run.repository, this.run.base);
  }

  fork(commit: string): string {
    return forkPoint(this.run.repository, commit, this.bases());
  }

  differs(from: string, to: string): boolean {
    return filesBetween(this.run.repository, from, to, this.paths).length > 0;
  }

  changesConfig(fork: string, commit: string): boolean {
    return filesBetween(this.run.repository, fork, commit, [CONFIG_FILE]).length > 0;
  }

  holds(commit: string, fork: string, tip: string): boolean {
    return holdsWork(this.run.repository, commit, { fork, tip }, this.paths);
  }

  /** The state of the branch's checkout, or why there is none and how to get it back. */
  checkout(): CheckoutState | string {
    const { worktree, branch } = this.run;
    const state = checkoutState(worktree, this.paths);
    if (state?.branch === branch) return state;
    if (state) return `${worktree} is not on the run's branch. Go back with \`git switch ${shellWord(branch)}\`.`;
    return `The worktree is gone. Restore it with \`git worktree add --force ${shellWord(worktree)} ${shellWord(branch)}\`.`;
  }

  /** Merges the base in. Doing it twice is harmless, so it may come before the commit that records it. */
  mergeBase(kind: "retried" | "fix-merged"): Occurrence {
    const { worktree, base, branch } = this.run;
    const checkout = this.checkout();
    if (typeof checkout === "string") return { kind: "merge-failed", reason: checkout };
    const failure = mergeInto(worktree, base);
    if (failure === undefined) return { kind, tip: this.tip() as string };
    return {
      kind: "merge-failed",
      reason: `${base} cannot be merged into ${branch}; merge it by hand in ${worktree}.\n${failure}`,
    };
  }
}

import { tryGit } from "../../git/git";
import type { Board } from "../../store/locate/board";
import { createBoard } from "../../store/locate/create";
import { BOARD_DIRECTORY, MARKER, type Whereabouts } from "../../store/locate/locate";
import { stamp, type Timed } from "../clock";

export interface InitInput extends Timed {
  /** Commit the board with the code, instead of ignoring it. */
  track?: boolean | undefined;
}

export interface InitResult {
  directory: string;
  created: boolean;
  gitignoreUpdated: boolean;
  /** The folder that holds the board, when that is not the current one. */
  project?: string;
  tracked?: true;
}

export function init(whereabouts: Whereabouts, input: InitInput): { board: Board; result: InitResult } {
  const { board, created, gitignoreUpdated, tracked } = createBoard(whereabouts, stamp(input), input.track === true);
  if (input.track && board.checkout) warnIfStillIgnored(board);
  const result: InitResult = { directory: BOARD_DIRECTORY, created, gitignoreUpdated };
  if (board.project !== board.cwd) result.project = board.project;
  if (tracked) result.tracked = true;
  return { board, result };
}

function warnIfStillIgnored(board: Board): void {
  const check = (...flags: string[]): string =>
    tryGit(board.project, ["check-ignore", ...flags, `${BOARD_DIRECTORY}/${MARKER}`]).stdout;
  if (check() === "") return;
  board.warnings.add(
    `Git still ignores the board, by the rule ${check("--verbose").split("\t")[0]}. Remove that rule.`,
  );
}

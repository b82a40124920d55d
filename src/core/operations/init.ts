import { optional } from "../../fields/field";
import { yesOrNo } from "../../fields/values";
import { tryGit } from "../../git/git";
import { ITEMS } from "../../store/items/item-files";
import { transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { isBare } from "../../store/locate/checkout";
import { createBoard } from "../../store/locate/create";
import { BOARD_DIRECTORY, BOARD_FILE } from "../../store/locate/layout";
import type { Whereabouts } from "../../store/locate/locate";
import { inboxOf, inboxOwners } from "../../store/mail/inbox-files";
import { noteHighestGiven } from "../../store/series/numbering";
import { currentDate } from "../clock";
import { NOW, operation } from "../operation";

export interface InitResult {
  directory: string;
  created: boolean;
  gitignoreUpdated: boolean;
  /** The folder that holds the board, when that is not the current one. */
  project?: string;
  tracked?: true;
}

export const init = operation(
  { track: optional(yesOrNo(), "commit the board with the code, instead of ignoring it"), now: NOW },
  (whereabouts: Whereabouts, input): { board: Board; result: InitResult } => {
    const { board, created, gitignoreUpdated, tracked } = createBoard(
      whereabouts,
      currentDate(input).toISOString(),
      input.track === true,
    );
    if (input.track && !created) keepNumbersTaken(board);
    if (input.track && board.checkout) warnIfStillIgnored(board);
    const result: InitResult = { directory: BOARD_DIRECTORY, created, gitignoreUpdated };
    if (board.project !== board.cwd) result.project = board.project;
    if (tracked) result.tracked = true;
    return { board, result };
  },
);

function keepNumbersTaken(board: Board): void {
  transact(board, (change) => {
    for (const series of [ITEMS, ...inboxOwners(change).map(inboxOf)]) noteHighestGiven(change, series);
  });
}

function warnIfStillIgnored(board: Board): void {
  if (board.checkout && board.project === board.checkout.main && isBare(board.checkout)) {
    const fact = `Git cannot commit the board in ${board.project}, which belongs to a bare repository.`;
    board.warnings.add(fact, "Move its .warlock folder into one of the worktrees.");
    return;
  }

  const check = (...flags: string[]): string =>
    tryGit(board.project, ["check-ignore", ...flags, `${BOARD_DIRECTORY}/${BOARD_FILE}`]).stdout;
  if (check() === "") return;
  board.warnings.add(
    `Git still ignores the board, by the rule ${check("--verbose").split("\t")[0]}.`,
    "Remove that rule.",
  );
}

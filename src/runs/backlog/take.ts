import { operation } from "../../core/operation";
import { giveBack, TAKE_FIELDS } from "../../core/operations/take";
import { flowOf } from "../../core/rules/flows";
import { WarlockError } from "../../errors";
import { ownCommand } from "../../process/self";
import type { BoardItem } from "../../store/items/item-format";
import { restoreItemsOfRuns } from "../engine/catch-up";
import { planRun, startRun } from "../operations/start";
import { claim, nothingToTake, type RunStarter, takeWith } from "./take-with";

const RUNS: RunStarter = { planRun, startRun, restoreItemsOfRuns };

export const takeWork = takeWith(RUNS);

/** For the library's `takeBoardItem`, which cannot await the project's setup commands: our own command runs them. */
export const takeWorkAtOnce = operation(TAKE_FIELDS, (board, request, caller): BoardItem => {
  const [before, item] = claim(RUNS, board, request, caller, false) ?? nothingToTake(board, request);
  if (!flowOf(board, item)) return item;

  const [program, args] = ownCommand(["take", String(item.id), "--by", request.by, "--root", board.project, "--json"]);
  const { stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync(program, args, { cwd: board.cwd, windowsHide: true, maxBuffer: Infinity });
  const answer = JSON.parse(stdout.toString());
  if (answer.ok) return answer.item;
  if (before) giveBack(board, before, item, "Its run could not start.");
  throw new WarlockError(answer.code, answer.message);
});

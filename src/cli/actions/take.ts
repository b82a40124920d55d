import { mayHaveConfig } from "../../core/rules/flows";
import { takeWith } from "../../runs/backlog/take-with";
import type { Main } from "../launch/dispatch";
import { present, runnable } from "../main";
import { takeAction } from "../run/take";

// The engine of runs would double this bundle. So a call that needs it, which shows before anything is changed, is passed
// whole to the bundle that has it.

class NeedsRuns extends Error {}

function needRuns(): never {
  throw new NeedsRuns();
}

const TAKE = takeAction(takeWith({ planRun: needRuns, startRun: needRuns, restoreItemsOfRuns: needRuns }));

export const main: Main = (argv, load) =>
  runnable(TAKE, async (input, call) => {
    try {
      if (mayHaveConfig(call.board)) needRuns();
      return await present(call, await TAKE.run(input, call));
    } catch (error) {
      if (!(error instanceof NeedsRuns)) throw error;
      return load<{ main: Main }>("take-run", call.asJson ? "json" : "text").main(argv, load);
    }
  })(argv);

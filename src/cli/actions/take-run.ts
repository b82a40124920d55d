import { takeWork } from "../../runs/backlog/take";
import { mainOf } from "../main";
import { takeAction } from "../run/take";

// No action, but `take` with the engine of runs.
export const main = mainOf(takeAction(takeWork));

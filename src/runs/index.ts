// What front ends use of runs. Each operation takes `(board, input, options?)`, validates its input with the schema
// beside it, and throws a WarlockError. Outside the agent's sandbox, pass `{ runCommands: false }`.
// On a hot path, import a name from its own file: this one brings every operation's schema with it.

export type { Pause, Proof, Run, RunStatus, Step, StepType } from "../store/run-format";
// Pure rules, which take a Run or a RunView. `RunView.proven` says whether all gates are proven.
export { editObjection, worktreeHolding } from "./edit-rules";
// The agent's operations, and a hook's line in a run's story.
export { askPerson, askSchema, type HandInResult, handIn, handInSchema, recordRunEvent } from "./hand-in";
export { HOST_MARKERS, hostMarkerIn } from "./host-markers";
export { type NextStep, nextStep, type RunOptions, targetSchema, waitForRun, waitSchema } from "./next";
// The person's operations. `decisionsFor` says which apply; approve, retry and reset take `targetSchema`.
export {
  answerRun,
  answerSchema,
  approveRun,
  type Decision,
  decisionsFor,
  rejectRun,
  rejectSchema,
  resetRun,
  retryRun,
} from "./person";
export { CONFIG_FILE, unprovenGates } from "./position";
export { startRun, startSchema } from "./start";
// Reading, with no git, write or process. After a verdict, the step changes once `nextStep` has taken it up.
export { type RunView, readGateLog, readLiveRuns, readRun } from "./view";

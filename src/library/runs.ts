import { askPerson, type HandInInput, type HandInResult, handIn, type RunAskInput } from "../runs/operations/hand-in";
import { type NextStep, nextStep, type RunTarget, type RunWaitInput, waitForRun } from "../runs/operations/next";
import { answerRun, approveRun, rejectRun, resetRun, retryRun } from "../runs/operations/person";
import { type FlowList, initRuns, listFlows, type RunInitResult } from "../runs/operations/project";
import { type RunStartInput, startRun } from "../runs/operations/start";
import { type RunView, readLiveRuns, readRun } from "../runs/operations/view";
import { checked, type Warned, withBoard, withReport, withReportAsync } from "./call";

/** Writes a starting `board.config.json`, unless there is one. */
export function initBoardRuns(cwd?: string): Warned<RunInitResult> {
  return withReport(cwd, initRuns);
}

/** Lists and lints the flows of the committed config, or of a `draft`'s text. */
export function listBoardFlows(input: { draft?: string | undefined } = {}, cwd?: string): Warned<FlowList> {
  return withReport(cwd, (board) => listFlows(board, input));
}

/** Resolves once the project's setup commands have run. */
export function startBoardRun(input: RunStartInput, cwd?: string): Promise<Warned<NextStep>> {
  return withReportAsync(cwd, (board) => startRun(board, input));
}

export function nextBoardStep(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(cwd, (board) => nextStep(board, input));
}

/** A refusal throws WL7407, with `accepted`, `errors` and `next` in its `details`. */
export function handInBoardStep(input: HandInInput, cwd?: string): Warned<HandInResult> {
  return withReport(cwd, (board) => handIn(board, input));
}

/** Waits while a gate runs or a review is out. Rejects with WL7404 when the time is up. */
export function waitForBoardRun(input: RunWaitInput = {}, cwd?: string): Promise<Warned<NextStep>> {
  return withReportAsync(cwd, (board) => waitForRun(board, checked(input)));
}

export function askInBoardRun(input: RunAskInput, cwd?: string): Warned<NextStep> {
  return withReport(cwd, (board) => askPerson(board, input));
}

/** For a person, as are the next four. The caller makes sure that one is there. */
export function answerBoardRun(input: RunTarget & { answer: string }, cwd?: string): Warned<NextStep> {
  return withReport(cwd, (board) => answerRun(board, input));
}

export function approveBoardRun(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(cwd, (board) => approveRun(board, input));
}

export function rejectBoardRun(input: RunTarget & { why: string }, cwd?: string): Warned<NextStep> {
  return withReport(cwd, (board) => rejectRun(board, input));
}

export function retryBoardRun(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(cwd, (board) => retryRun(board, input));
}

export function resetBoardRun(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(cwd, (board) => resetRun(board, input));
}

/** An item's latest run as it is recorded. It starts nothing and asks git nothing. */
export function readBoardRun(id: number, cwd?: string): RunView | undefined {
  return withBoard(cwd, (board) => readRun(board, id));
}

export function listLiveBoardRuns(cwd?: string): RunView[] {
  return withBoard(cwd, readLiveRuns);
}

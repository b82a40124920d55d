import type { InputOf } from "../core/operation";
import { initRuns, type RunInitResult } from "../runs/init/init";
import { writeConfig } from "../runs/init/write-config";
import { type CleanResult, cleanRuns } from "../runs/operations/clean";
import { type FlowList, listFlows } from "../runs/operations/flows";
import { askPerson, type HandInResult, handIn } from "../runs/operations/hand-in";
import { landRun } from "../runs/operations/land";
import { type NextStep, nextStep, waitForRun } from "../runs/operations/next";
import { answerRun, approveRun, rejectRun, resetRun, retryRun } from "../runs/operations/person";
import { startRun } from "../runs/operations/start";
import { type RunView, readLiveRuns, readRun } from "../runs/operations/view";
import { type Warned, withBoard, withReport, withReportAsync } from "./call";

export type RunTarget = InputOf<typeof nextStep>;
export type RunStartInput = InputOf<typeof startRun>;
export type RunWaitInput = InputOf<typeof waitForRun>;
export type RunAskInput = InputOf<typeof askPerson>;
export type HandInInput = InputOf<typeof handIn>;

/** Writes a starting `board.config.json`, unless there is one. */
export function initBoardRuns(cwd?: string): Warned<RunInitResult> {
  return withReport((board) => writeConfig(board).written, undefined, cwd);
}

/** Does what `run init` does: writes a config unless there is one, and tries it in a fresh checkout. */
export function tryBoardConfig(cwd?: string): Promise<Warned<RunInitResult>> {
  return withReportAsync(initRuns, {}, cwd);
}

/** Lists and lints the flows of the committed config, or of a `draft`'s text. */
export function listBoardFlows(input: { draft?: string | undefined } = {}, cwd?: string): Warned<FlowList> {
  return withReport(listFlows, input, cwd);
}

/** Resolves once the project's setup commands have run. */
export function startBoardRun(input: RunStartInput, cwd?: string): Promise<Warned<NextStep>> {
  return withReportAsync(startRun, input, cwd);
}

export function nextBoardStep(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(nextStep, input, cwd);
}

/** A refusal throws WL7407, with `accepted`, `errors` and `next` in its `details`. */
export function handInBoardStep(input: HandInInput, cwd?: string): Warned<HandInResult> {
  return withReport(handIn, input, cwd);
}

/** Waits while a gate runs or a review is out. Rejects with WL7404 when the time is up. */
export function waitForBoardRun(input: RunWaitInput = {}, cwd?: string): Promise<Warned<NextStep>> {
  return withReportAsync(waitForRun, input, cwd);
}

/** At a ship step, starts the gate that merges the work into the base. */
export function landBoardRun(input: InputOf<typeof landRun> = {}, cwd?: string): Warned<NextStep> {
  return withReport(landRun, input, cwd);
}

/** Removes the worktrees and branches of landed work. */
export function cleanBoardRuns(input: InputOf<typeof cleanRuns> = {}, cwd?: string): Warned<CleanResult> {
  return withReport(cleanRuns, input, cwd);
}

export function askInBoardRun(input: RunAskInput, cwd?: string): Warned<NextStep> {
  return withReport(askPerson, input, cwd);
}

/** For a person, as are the next four. The caller makes sure that one is there. */
export function answerBoardRun(input: RunTarget & { answer: string }, cwd?: string): Warned<NextStep> {
  return withReport(answerRun, input, cwd);
}

export function approveBoardRun(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(approveRun, input, cwd);
}

export function rejectBoardRun(input: RunTarget & { why: string }, cwd?: string): Warned<NextStep> {
  return withReport(rejectRun, input, cwd);
}

export function retryBoardRun(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(retryRun, input, cwd);
}

export function resetBoardRun(input: RunTarget = {}, cwd?: string): Warned<NextStep> {
  return withReport(resetRun, input, cwd);
}

/** An item's latest run as it is recorded. It starts nothing and asks git nothing. */
export function readBoardRun(id: number, cwd?: string): RunView | undefined {
  return withBoard(readRun, id, cwd);
}

export function listLiveBoardRuns(cwd?: string): RunView[] {
  return withBoard(readLiveRuns, undefined, cwd);
}

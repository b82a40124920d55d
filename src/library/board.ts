import { withWarnings } from "../core/envelope";
import type { InputOf } from "../core/operation";
import { type DoctorReport, examine } from "../core/operations/doctor";
import { type InitResult, init } from "../core/operations/init";
import { type InboxView, readInbox } from "../core/views/inbox";
import { type LogEntry, type LogInput, readLog } from "../core/views/log";
import { type Overview, type OverviewInput, readOverview } from "../core/views/overview";
import { type BoardStatus, readStatus } from "../core/views/status";
import { checked, type Warned, whereaboutsOf, withBoard, withReport } from "./call";

export type InboxInput = InputOf<typeof readInbox>;

/** Makes the board, or finds the one that is there. */
export function initBoard(cwd?: string, now?: () => Date): Warned<InitResult> {
  return initWith({ now }, cwd);
}

/** Makes the board one that is committed with the code, creating it if need be. */
export function trackBoard(cwd?: string, now?: () => Date): Warned<InitResult> {
  return initWith({ now, track: true }, cwd);
}

/** Every item, and each inbox's counts. */
export function readBoardStatus(cwd?: string): Warned<BoardStatus> {
  return withReport(readStatus, {}, cwd);
}

/** Who does what, who waits on whom, and what may be stale. */
export function readBoardOverview(input: OverviewInput = {}, cwd?: string): Warned<Overview> {
  return withReport(readOverview, input, cwd);
}

/** What an agent has to read, answer and do. */
export function readBoardInbox(input: InboxInput = {}, cwd?: string): Warned<InboxView> {
  return withReport(readInbox, input, cwd);
}

/** Moves, comments, messages and run events, in time order. */
export function readBoardLog(input: LogInput = {}, cwd?: string): LogEntry[] {
  return withBoard(readLog, input, cwd);
}

/** What `board doctor` reports. With `fix`, it first makes the repairs that lose nothing. */
export function examineBoard(options: { fix?: boolean | undefined } = {}, cwd?: string): DoctorReport {
  return examine(whereaboutsOf(cwd), checked(options));
}

function initWith(input: InputOf<typeof init>, cwd: string | undefined): Warned<InitResult> {
  const { board, result } = init(whereaboutsOf(cwd), input);
  return withWarnings(result, board.warnings.notices);
}

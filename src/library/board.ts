import { withWarnings } from "../core/envelope";
import { type DoctorReport, examine } from "../core/operations/doctor";
import { type InitInput, type InitResult, init } from "../core/operations/init";
import { type InboxInput, type InboxView, readInbox } from "../core/views/inbox";
import { type LogEntry, type LogInput, readLog } from "../core/views/log";
import { type Overview, type OverviewInput, readOverview } from "../core/views/overview";
import { type BoardStatus, readStatus } from "../core/views/status";
import { checked, type Warned, whereaboutsOf, withBoard, withReport } from "./call";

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
  return withReport(cwd, (board) => readStatus(board));
}

/** Who does what, who waits on whom, and what may be stale. */
export function readBoardOverview(input: OverviewInput = {}, cwd?: string): Warned<Overview> {
  return withReport(cwd, (board) => readOverview(board, input));
}

/** What an agent has to read, answer and do. */
export function readBoardInbox(input: InboxInput = {}, cwd?: string): Warned<InboxView> {
  return withReport(cwd, (board) => readInbox(board, input));
}

/** Moves, comments, messages and run events, in time order. */
export function readBoardLog(input: LogInput = {}, cwd?: string): LogEntry[] {
  return withBoard(cwd, (board) => readLog(board, input));
}

/** What `board doctor` reports. With `fix`, it first makes the repairs that lose nothing. */
export function examineBoard(options: { fix?: boolean | undefined } = {}, cwd?: string): DoctorReport {
  return examine(whereaboutsOf(cwd), checked(options));
}

function initWith(input: InitInput, cwd: string | undefined): Warned<InitResult> {
  const { board, result } = init(whereaboutsOf(cwd), input);
  return withWarnings(result, board.warnings);
}

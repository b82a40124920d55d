export type { CloseResult } from "./core/operations/close";
export type { DoctorReport } from "./core/operations/doctor";
export type { InitResult } from "./core/operations/init";
export type { SendResult } from "./core/operations/send";
export type { SubmitResult } from "./core/operations/submit";
export type { Mail } from "./core/operations/watch";
export type { Landing } from "./core/rules/landing";
export { BOARD_TRANSITIONS, isBoardState, isBoardVerdict, nextBoardStates } from "./core/rules/states";
export type { InboxItem, InboxMessage, InboxView } from "./core/views/inbox";
export type { LogEntry, LogInput } from "./core/views/log";
export type { Overview, OverviewInput } from "./core/views/overview";
export type { BoardInbox, BoardStatus } from "./core/views/status";
export { WarlockError, type WarlockErrorCode } from "./errors";
export * from "./library/board";
export * from "./library/items";
export * from "./library/messages";
export * from "./library/runs";
export type { RunInitResult } from "./runs/init/init";
export type { CleanResult } from "./runs/operations/clean";
export type { FlowList } from "./runs/operations/flows";
export type { HandInResult } from "./runs/operations/hand-in";
export type { NextStep } from "./runs/operations/next";
export type { RunView } from "./runs/operations/view";
export {
  BOARD_STATES,
  type BoardHistoryEntry,
  type BoardItem,
  type BoardItemClosing,
  type BoardState,
} from "./store/items/item-format";
export { gitignoreCoversBoard } from "./store/locate/gitignore";
export { BOARD_DIRECTORY } from "./store/locate/layout";
export type { BoardMessage } from "./store/mail/inbox-files";
export {
  type BoardMessageHead,
  type BoardVerdict,
  formatBoardMessage,
  type ParsedBoardMessage,
  parseBoardMessage,
} from "./store/mail/message-format";
export type { BoardItemRun, BoardItemWork } from "./store/runs/item-run-format";

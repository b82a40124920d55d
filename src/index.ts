export type { AddInput } from "./core/operations/add";
export type { CommentOptions } from "./core/operations/comment";
export type { DoctorReport } from "./core/operations/doctor";
export type { EditOptions } from "./core/operations/edit";
export type { InitResult } from "./core/operations/init";
export type { MoveOptions } from "./core/operations/move";
export type { SendResult } from "./core/operations/send";
export type { SendInput } from "./core/operations/send-input";
export type { TakeInput, WaitToTakeInput } from "./core/operations/take";
export type { Mail, WatchInput } from "./core/operations/watch";
export { BOARD_TRANSITIONS, isBoardState, isBoardVerdict, nextBoardStates } from "./core/rules/states";
export type { InboxInput, InboxItem, InboxMessage, InboxView } from "./core/views/inbox";
export type { LogEntry, LogInput } from "./core/views/log";
export type { Overview, OverviewInput } from "./core/views/overview";
export type { UntilOptions } from "./core/views/show";
export type { BoardInbox, BoardStatus } from "./core/views/status";
export { WarlockError, type WarlockErrorCode } from "./errors";
export * from "./library/board";
export * from "./library/items";
export * from "./library/messages";
export * from "./library/runs";
export type { HandInInput, HandInResult, RunAskInput } from "./runs/operations/hand-in";
export type { NextStep, RunTarget, RunWaitInput } from "./runs/operations/next";
export type { FlowList, RunInitResult } from "./runs/operations/project";
export type { RunStartInput } from "./runs/operations/start";
export type { RunView } from "./runs/operations/view";
export {
  BOARD_STATES,
  type BoardHistoryEntry,
  type BoardItem,
  type BoardItemRun,
  type BoardState,
} from "./store/items/item-format";
export { gitignoreCoversBoard } from "./store/locate/gitignore";
export { BOARD_DIRECTORY } from "./store/locate/locate";
export type { BoardMessage } from "./store/mail/inbox-files";
export {
  type BoardMessageHead,
  type BoardVerdict,
  formatBoardMessage,
  type ParsedBoardMessage,
  parseBoardMessage,
} from "./store/mail/message-format";

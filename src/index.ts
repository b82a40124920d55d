export type { AddInput } from "./core/add";
export type { CommentOptions } from "./core/comment";
export type { DoctorReport } from "./core/doctor";
export type { EditOptions } from "./core/edit";
export type { InboxInput, InboxItem, InboxMessage, InboxView } from "./core/inbox";
export type { InitResult } from "./core/init";
export type { LogEntry, LogInput } from "./core/log";
export type { MoveOptions } from "./core/move";
export type { Overview, OverviewInput } from "./core/overview";
export type { SendResult } from "./core/send";
export type { SendInput } from "./core/send-input";
export type { UntilOptions } from "./core/show";
export { BOARD_TRANSITIONS, isBoardState, isBoardVerdict, nextBoardStates } from "./core/states";
export type { BoardInbox, BoardStatus } from "./core/status";
export type { TakeInput, WaitToTakeInput } from "./core/take";
export type { Mail, WatchInput } from "./core/watch";
export { WarlockError, type WarlockErrorCode } from "./errors";
export * from "./library/board";
export * from "./library/items";
export * from "./library/messages";
export * from "./library/runs";
export type { HandInInput, HandInResult, RunAskInput } from "./runs/hand-in";
export type { NextStep, RunTarget, RunWaitInput } from "./runs/next";
export type { FlowList, RunInitResult } from "./runs/project";
export type { RunStartInput } from "./runs/start";
export type { RunView } from "./runs/view";
export { gitignoreCoversBoard } from "./store/gitignore";
export type { BoardMessage } from "./store/inbox-files";
export {
  BOARD_STATES,
  type BoardHistoryEntry,
  type BoardItem,
  type BoardItemRun,
  type BoardState,
} from "./store/item-format";
export { BOARD_DIRECTORY } from "./store/locate";
export {
  type BoardMessageHead,
  type BoardVerdict,
  formatBoardMessage,
  type ParsedBoardMessage,
  parseBoardMessage,
} from "./store/message-format";

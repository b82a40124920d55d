import type { InputOf } from "../core/operation";
import { addItem } from "../core/operations/add";
import type { CloseResult } from "../core/operations/close";
import { commentOnItem } from "../core/operations/comment";
import { moveItem } from "../core/operations/move";
import type { SubmitResult } from "../core/operations/submit";
import { listItems, showItem, waitForState } from "../core/views/show";
import { closeItem } from "../runs/backlog/close";
import { editWork } from "../runs/backlog/edit";
import { submitItem } from "../runs/backlog/submit";
import { takeWork, takeWorkAtOnce } from "../runs/backlog/take";
import type { HandInResult } from "../runs/operations/hand-in";
import type { BoardItem, BoardState } from "../store/items/item-format";
import { checked, type Warned, withBoard, withBoardAsync, withReport } from "./call";

export type AddInput = InputOf<typeof addItem>;
export type MoveOptions = Omit<InputOf<typeof moveItem>, "id" | "state">;
export type EditOptions = Omit<InputOf<typeof editWork>, "id">;
export type CommentOptions = Omit<InputOf<typeof commentOnItem>, "id" | "text">;
export type TakeInput = InputOf<typeof takeWorkAtOnce>;
export type WaitToTakeInput = InputOf<typeof takeWork>;
export type SubmitOptions = Omit<InputOf<typeof submitItem>, "id">;
export type CloseOptions = Omit<InputOf<typeof closeItem>, "id">;
export type UntilOptions = Omit<InputOf<typeof waitForState>, "id" | "state">;

/** Adds an item in `todo`. */
export function addBoardItem(input: AddInput, cwd?: string): BoardItem {
  return withBoard(addItem, input, cwd);
}

export function listBoardItems(cwd?: string): BoardItem[] {
  return withBoard(listItems, undefined, cwd);
}

export function readBoardItem(id: number, cwd?: string): BoardItem {
  return withBoard(showItem, id, cwd);
}

/** Moves an item, or throws WL7403. */
export function moveBoardItem(id: number, state: BoardState, options: MoveOptions = {}, cwd?: string): BoardItem {
  return withBoard(moveItem, { ...checked(options), id, state }, cwd);
}

export function editBoardItem(id: number, changes: EditOptions, cwd?: string): BoardItem {
  return withBoard(editWork, { ...checked(changes), id }, cwd);
}

export function commentOnBoardItem(id: number, text: string, options: CommentOptions = {}, cwd?: string): BoardItem {
  return withBoard(commentOnItem, { ...checked(options), id, text }, cwd);
}

/** Claims an item and starts it, with its run if it has a flow. Throws WL7404 if none is ready, and WL7403 if the named one is held. */
export function takeBoardItem(input: TakeInput, cwd?: string): BoardItem {
  return withBoard(takeWorkAtOnce, input, cwd);
}

/** As `takeBoardItem`, but waits for an item to be ready. */
export async function waitToTakeBoardItem(input: WaitToTakeInput, cwd?: string): Promise<BoardItem> {
  return (await withBoardAsync(takeWork, input, cwd)).item;
}

/** Moves an item to `ready-for-review` and asks its reviewer. At a run's implement step, it is the hand-in. */
export function submitBoardItem(
  id: number,
  options: SubmitOptions = {},
  cwd?: string,
): Warned<SubmitResult | HandInResult> {
  return withReport(submitItem, { ...checked(options), id }, cwd);
}

/** Drops an item that nobody should work on, and ends its run. */
export function closeBoardItem(id: number, options: CloseOptions = {}, cwd?: string): Warned<CloseResult> {
  return withReport(closeItem, { ...checked(options), id }, cwd);
}

/** Waits until an item reaches a state, or rejects with WL7404. */
export function waitForBoardItem(
  id: number,
  state: BoardState,
  options: UntilOptions = {},
  cwd?: string,
): Promise<BoardItem> {
  return withBoardAsync(waitForState, { ...checked(options), id, state }, cwd);
}

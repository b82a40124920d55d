import { type AddInput, addItem } from "../core/operations/add";
import { type CommentOptions, commentOnItem } from "../core/operations/comment";
import { type EditOptions, editItem } from "../core/operations/edit";
import { type MoveOptions, moveItem } from "../core/operations/move";
import { type TakeInput, takeItem, type WaitToTakeInput, waitToTake } from "../core/operations/take";
import { listItems, showItem, type UntilOptions, waitForState } from "../core/views/show";
import type { BoardItem, BoardState } from "../store/items/item-format";
import { checked, withBoard, withBoardAsync } from "./call";

/** Adds an item in `todo`. */
export function addBoardItem(input: AddInput, cwd?: string): BoardItem {
  return withBoard(cwd, (board) => addItem(board, input));
}

export function listBoardItems(cwd?: string): BoardItem[] {
  return withBoard(cwd, listItems);
}

export function readBoardItem(id: number, cwd?: string): BoardItem {
  return withBoard(cwd, (board) => showItem(board, id));
}

/** Moves an item, or throws WL7403. */
export function moveBoardItem(id: number, state: BoardState, options: MoveOptions = {}, cwd?: string): BoardItem {
  return withBoard(cwd, (board) => moveItem(board, { ...checked(options), id, state }));
}

export function editBoardItem(id: number, changes: EditOptions, cwd?: string): BoardItem {
  return withBoard(cwd, (board) => editItem(board, { ...checked(changes), id }));
}

export function commentOnBoardItem(id: number, text: string, options: CommentOptions = {}, cwd?: string): BoardItem {
  return withBoard(cwd, (board) => commentOnItem(board, { ...checked(options), id, text }));
}

/** Claims an item and starts it. Throws WL7404 if none is ready, and WL7403 if the named one is held. */
export function takeBoardItem(input: TakeInput, cwd?: string): BoardItem {
  return withBoard(cwd, (board) => takeItem(board, input));
}

/** As `takeBoardItem`, but waits for an item to be ready. */
export function waitToTakeBoardItem(input: WaitToTakeInput, cwd?: string): Promise<BoardItem> {
  return withBoardAsync(cwd, (board) => waitToTake(board, checked(input)));
}

/** Waits until an item reaches a state, or rejects with WL7404. */
export function waitForBoardItem(
  id: number,
  state: BoardState,
  options: UntilOptions = {},
  cwd?: string,
): Promise<BoardItem> {
  return withBoardAsync(cwd, (board) => waitForState(board, { ...checked(options), id, state }));
}

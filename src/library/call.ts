import { withWarnings } from "../core/envelope";
import { type Board, openBoard } from "../store/board";

export type Warned<T> = T & { warnings?: string[] };

/** Runs an operation whose result is an object of ours, which has room for the warnings. */
export function withReport<T extends object>(cwd: string | undefined, operation: (board: Board) => T): Warned<T> {
  const board = openBoard({ cwd });
  return withWarnings(operation(board), board.warnings);
}

/** Runs an operation whose result is an item, a list or a number. Its warnings go through Node's own channel. */
export function withBoard<T>(cwd: string | undefined, operation: (board: Board) => T): T {
  const board = openBoard({ cwd });
  const result = operation(board);
  emitWarnings(board);
  return result;
}

export async function withBoardAsync<T>(cwd: string | undefined, operation: (board: Board) => Promise<T>): Promise<T> {
  const board = openBoard({ cwd });
  const result = await operation(board);
  emitWarnings(board);
  return result;
}

function emitWarnings({ warnings }: Board): void {
  for (const warning of warnings) process.emitWarning(warning, "BoardWarning");
}

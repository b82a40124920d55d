import { withWarnings } from "../core/envelope";
import { badArgument, quoted } from "../errors";
import { type Board, openBoard } from "../store/locate/board";
import type { Whereabouts } from "../store/locate/locate";

export type Warned<T> = T & { warnings?: string[] };

/** Runs an operation whose result is an object of ours, which has room for the warnings. */
export function withReport<T extends object>(cwd: string | undefined, operation: (board: Board) => T): Warned<T> {
  const board = boardFor(cwd);
  return withWarnings(operation(board), board.warnings);
}

export async function withReportAsync<T extends object>(
  cwd: string | undefined,
  operation: (board: Board) => Promise<T>,
): Promise<Warned<T>> {
  const board = boardFor(cwd);
  return withWarnings(await operation(board), board.warnings);
}

/** Runs an operation whose result is an item, a list or a number. Its warnings go through Node's own channel. */
export function withBoard<T>(cwd: string | undefined, operation: (board: Board) => T): T {
  const board = boardFor(cwd);
  const result = operation(board);
  emitWarnings(board);
  return result;
}

export async function withBoardAsync<T>(cwd: string | undefined, operation: (board: Board) => Promise<T>): Promise<T> {
  const board = boardFor(cwd);
  const result = await operation(board);
  emitWarnings(board);
  return result;
}

function boardFor(cwd: string | undefined): Board {
  return openBoard(whereaboutsOf(cwd));
}

export function whereaboutsOf(cwd: unknown): Whereabouts {
  if (cwd === undefined || typeof cwd === "string") return { cwd };
  throw badArgument("Invalid cwd: give a folder's path, as the last argument.");
}

/** Checks what only a caller in code can get wrong, such as `cwd` in the place of the options. */
export function checked<T extends object>(options: T): T {
  if (typeof options !== "object" || options === null) {
    throw badArgument(`Invalid options ${quoted(options)}: give an object, even an empty one, before cwd.`);
  }
  if ("signal" in options && options.signal !== undefined && !(options.signal instanceof AbortSignal)) {
    throw badArgument("Invalid signal: give an AbortSignal, such as controller.signal.");
  }
  return options;
}

function emitWarnings({ warnings }: Board): void {
  for (const warning of warnings) process.emitWarning(warning, "BoardWarning");
}

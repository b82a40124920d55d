import type { Caller } from "../core/caller";
import { withWarnings } from "../core/envelope";
import { badArgument, quoted } from "../errors";
import { type Board, openBoard } from "../store/locate/board";
import type { Whereabouts } from "../store/locate/locate";

export type Warned<T> = T & { warnings?: string[] };

/** A program runs with its user's rights, and it is for the program to make sure that a person is there. */
export const PROGRAM: Caller = { isPerson: true, mayRunCommands: true };

type Perform<Input, Result> = (board: Board, input: Input, caller: Caller) => Result;

/** Calls an operation whose result is an object of ours, which has room for the warnings. */
export function withReport<Input, Result extends object>(
  perform: Perform<Input, Result>,
  input: NoInfer<Input>,
  cwd?: string,
): Warned<Result> {
  const board = openBoard(whereaboutsOf(cwd));
  return withWarnings(perform(board, input, PROGRAM), board.warnings.notices);
}

export async function withReportAsync<Input, Result extends object>(
  perform: Perform<Input, Promise<Result>>,
  input: NoInfer<Input>,
  cwd?: string,
): Promise<Warned<Result>> {
  const board = openBoard(whereaboutsOf(cwd));
  return withWarnings(await perform(board, input, PROGRAM), board.warnings.notices);
}

/** Calls an operation whose result is an item, a list or a number. Its warnings go through Node's own channel. */
export function withBoard<Input, Result>(perform: Perform<Input, Result>, input: NoInfer<Input>, cwd?: string): Result {
  const board = openBoard(whereaboutsOf(cwd));
  const result = perform(board, input, PROGRAM);
  emitWarnings(board);
  return result;
}

export async function withBoardAsync<Input, Result>(
  perform: Perform<Input, Promise<Result>>,
  input: NoInfer<Input>,
  cwd?: string,
): Promise<Result> {
  const board = openBoard(whereaboutsOf(cwd));
  const result = await perform(board, input, PROGRAM);
  emitWarnings(board);
  return result;
}

export function whereaboutsOf(cwd: unknown): Whereabouts {
  if (cwd === undefined || typeof cwd === "string") return { cwd };
  throw badArgument("Invalid cwd: give a folder's path, as the last argument.");
}

/** Refuses what only a caller in code can get wrong: `cwd` in the place of the options. */
export function checked<T extends object>(options: T): T {
  if (typeof options === "object" && options !== null) return options;
  throw badArgument(`Invalid options ${quoted(options)}: give an object, even an empty one, before cwd.`);
}

function emitWarnings({ warnings }: Board): void {
  for (const warning of warnings) process.emitWarning(warning, "BoardWarning");
}

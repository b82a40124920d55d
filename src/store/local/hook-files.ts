import * as z from "zod/mini";
import type { Board } from "../locate/board";
import { LocalFile } from "./local-files";

// What hooks remember between events. Losing any of it costs one reminder or one wake-up, and no work.

const LOG_CHARACTERS = 64 * 1024;

/** A local file that holds one JSON value. Anything else in it counts as nothing. */
export class Memo<T> {
  private readonly file: LocalFile;
  private readonly schema: z.ZodMiniType<T>;

  constructor(board: Board, name: string, schema: z.ZodMiniType<T>) {
    this.file = new LocalFile(board, name);
    this.schema = schema;
  }

  read(): T | undefined {
    try {
      return this.schema.parse(JSON.parse(this.file.read() ?? ""));
    } catch {
      return undefined;
    }
  }

  write(value: T): void {
    this.file.replace(JSON.stringify(value));
  }

  remove(): void {
    this.file.remove();
  }
}

/** The sessions that were kept going for these duties, once for each time. */
export function holdsOf(board: Board, agent: string): Memo<{ duties: string[]; sessions: string[] }> {
  return new Memo(board, `holds-${agent}`, z.object({ duties: z.array(z.string()), sessions: z.array(z.string()) }));
}

/** There while the agent is idle: its session, and the duties that it had when it stopped. */
export function restOf(board: Board, agent: string): Memo<{ session: string; duties: string[] }> {
  return new Memo(board, `idle-${agent}`, z.object({ session: z.string(), duties: z.array(z.string()) }));
}

/** The token of the one waiter that may wake the agent. */
export function waiterOf(board: Board, agent: string): Memo<string> {
  return new Memo(board, `waiter-${agent}`, z.string());
}

/** The session that asked a run's question of that time. */
export function questionOf(board: Board, item: number): Memo<{ at: string; session: string }> {
  return new Memo(board, `question-${item}`, z.object({ at: z.string(), session: z.string() }));
}

/** Keeps the newest entries only: a lasting fault is met again at every tool call. */
export function logHookError(board: Board, entry: string): void {
  const log = new LocalFile(board, "hook-errors.log");
  log.replace(`${log.read() ?? ""}${new Date().toISOString()} ${entry}\n`.slice(-LOG_CHARACTERS));
}

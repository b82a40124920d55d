import { bestEffort, disk } from "../disk/disk";
import { stampOf } from "../disk/folder-watch";
import type { Board } from "../locate/board";
import { LocalFile } from "./local-files";

// What hooks remember between events. Losing any of it costs a reminder or a wake-up, and no work.
// Hooks read some of it after every tool call, so it is checked by hand: zod takes too long to load.

const SESSIONS_KEPT = 20;

/** A local file that holds one JSON value. Anything else in it counts as nothing. */
export class Note<T> {
  private readonly file: LocalFile;
  private readonly isValid: (value: T) => boolean;

  constructor(board: Board, name: string, isValid: (value: T) => boolean) {
    this.file = new LocalFile(board, name);
    this.isValid = isValid;
  }

  read(): T | undefined {
    try {
      const value = JSON.parse(this.file.read() ?? "");
      return this.isValid(value) ? value : undefined;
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

  touch(): void {
    bestEffort(() => disk.setModified(this.file.path, Date.now()));
  }

  /** The time since it was written or touched. */
  ageMs(): number {
    return Date.now() - (this.file.modifiedMs() ?? 0);
  }
}

/** One session's value, in a file that holds those of an agent's latest sessions. */
export class SessionNote<T> {
  private readonly note: Note<[session: string, value: T][]>;
  private readonly session: string;

  constructor(board: Board, name: string, session: string, isValid: (value: T) => boolean) {
    this.note = new Note(board, name, (entries) => entries.every(([, value]) => isValid(value)));
    this.session = session;
  }

  read(): T | undefined {
    return this.note.read()?.find(([session]) => session === this.session)?.[1];
  }

  readAll(): T[] {
    return (this.note.read() ?? []).map(([, value]) => value);
  }

  write(value: T): void {
    const others = (this.note.read() ?? []).filter(([session]) => session !== this.session);
    this.note.write([...others.slice(1 - SESSIONS_KEPT), [this.session, value]]);
  }
}

/** How often the stop hook has kept the session going for these same duties. */
export function holdsNote(
  board: Board,
  agent: string,
  session: string,
): SessionNote<{ duties: string; count: number }> {
  return new SessionNote(board, `holds-${agent}`, session, ({ count }) => Number.isInteger(count));
}

/** The ready items for which the stop hook has held the agent, as the keys of their duties. */
export function offeredNote(board: Board, agent: string): Note<string[]> {
  return new Note(board, `offered-${agent}`, Array.isArray);
}

/** Exists while a session of the agent is idle, and lists the duties that it had when it stopped. */
export function idleNote(board: Board, agent: string): Note<{ session: string; duties: string[] }> {
  return new Note(board, `idle-${agent}`, ({ duties }) => Array.isArray(duties));
}

/** The token of the one waiter that may wake the agent. */
export function waiterNote(board: Board, agent: string): Note<string> {
  return new Note<string>(board, `waiter-${agent}`, isText);
}

/** The session that drives the item's run. */
export function driverNote(board: Board, item: number): Note<{ agent: string; session: string }> {
  return new Note(board, `driver-${item}`, ({ session }) => isText(session));
}

/** The time of the run's question, once the person has typed something that did not answer it. */
export function passedOverNote(board: Board, item: number): Note<string> {
  return new Note<string>(board, `passed-over-${item}`, isText);
}

/** The prompts that the session's model has scheduled for itself. */
export function scheduledNote(board: Board, agent: string, session: string): SessionNote<string[]> {
  return new SessionNote(board, `scheduled-${agent}`, session, Array.isArray);
}

/** The highest message that the session has been told of, and the inbox's stamp at that time. */
export function heardNote(
  board: Board,
  agent: string,
  session: string,
): SessionNote<{ highest: number; stamp: number }> {
  return new SessionNote(board, `heard-${agent}`, session, ({ highest }) => Number.isInteger(highest));
}

/** Changes when a message is added or removed. 0 while the agent has no inbox. */
export function inboxStamp(board: Board, agent: string): number {
  return stampOf(board, `to-${agent}`);
}

/** Whether mail may have come since the session last heard of it. It costs one `stat` and one small file. */
export function hasInboxChanged(board: Board, agent: string, session: string): boolean {
  const stamp = inboxStamp(board, agent);
  return stamp !== 0 && stamp !== heardNote(board, agent, session).read()?.stamp;
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}

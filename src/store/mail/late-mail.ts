import type { Change } from "../journal/change";
import { fingerprint } from "../journal/journal";
import type { Snapshot } from "../journal/snapshot";
import { CURSORS } from "../locate/layout";
import type { BoardMessage } from "./inbox-files";

// On a tracked board, a pull or a checkout can bring a message whose number the cursor has already passed: late mail.
// To tell it from mail that was read, such a board also keeps a line for each message that this machine has delivered.

export type KnownMessage = Pick<BoardMessage, "number" | "from" | "at" | "subject">;

/** The messages of one inbox, given in number order, that are at or below its cursor but were never delivered here. */
export function lateAmong<T extends KnownMessage>(
  snapshot: Snapshot,
  agent: string,
  cursor: number,
  messages: T[],
): T[] {
  if (!snapshot.board.tracked) return [];
  const passed = messages.filter(({ number }) => number <= cursor);
  const delivered = readDelivered(snapshot, agent);
  if (delivered) return passed.filter((message) => !delivered.has(lineOf(message)));

  // Nothing is noted yet, so the cursor is believed. But of two messages with one number, either may be unread.
  return passed.filter(({ number }, index) => [passed[index - 1], passed[index + 1]].some((m) => m?.number === number));
}

export function noteDelivered(change: Change, agent: string, messages: KnownMessage[]): void {
  const before = readDelivered(change, agent);
  const lines = new Set([...(before ?? []), ...messages.map(lineOf)]);
  if (lines.size !== before?.size) change.write(deliveredFile(agent), `${[...lines].join("\n")}\n`);
}

function readDelivered(snapshot: Snapshot, agent: string): Set<string> | undefined {
  const text = snapshot.read(deliveredFile(agent));
  return text === undefined ? undefined : new Set(text.match(/^\S+/gm));
}

/** Not the file's name, since two clones may both send a "0002-review.md". */
function lineOf({ number, from, at, subject }: KnownMessage): string {
  return `${number}:${fingerprint(`${from} ${at} ${subject}`)}`;
}

function deliveredFile(agent: string): string {
  return `${CURSORS}/.delivered/${agent}`;
}

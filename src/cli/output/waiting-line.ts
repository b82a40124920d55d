import type { Call } from "../arguments/call";
import { duration } from "../text/time";
import { isTerminal, STDERR, writeAll } from "./output";

const ERASE_LINE = "\r\x1b[K";

/** Shows a person at a terminal what is being waited for, and for how long. `describe` gives text that is safe to print. */
export async function withWaitingLine<T>(call: Call, describe: () => string, waiting: Promise<T>): Promise<T> {
  if (call.asJson || !isTerminal(STDERR) || process.env.TERM === "dumb") return waiting;
  const started = Date.now();
  // Cut to the width, since a line that wraps cannot be erased.
  const line = (): string =>
    `${describe()} (${duration(Date.now() - started)})`.slice(0, (process.stderr.columns || 80) - 1);
  const draw = (): boolean => writeAll(STDERR, ERASE_LINE + line());
  const timer = setInterval(draw, 500);
  draw();
  try {
    return await waiting;
  } finally {
    clearInterval(timer);
    writeAll(STDERR, ERASE_LINE);
  }
}

import fs from "node:fs";
import { bestEffort } from "../../store/disk/disk";
import { whenReady } from "../../store/disk/sleep";

export const STDOUT = 1;
export const STDERR = 2;

let isOutputCut = false;

/** The exit code of a command that has succeeded: a script must not take part of the output for all of it. */
export function exitCodeAfterOutput(): 0 | 1 {
  return isOutputCut ? 1 : 0;
}

/**
 * Writes all of `text` before returning, however slowly it is read, and says whether it could.
 * `process.stdout` promises neither, and takes longer to set up than most commands take to run.
 */
export function writeAll(descriptor: number, text: string | Buffer): boolean {
  // A Windows console reads bytes in its own code page, which garbles "→". Node's stream gives it the text instead.
  if (process.platform === "win32" && isTerminal(descriptor)) {
    (descriptor === STDOUT ? process.stdout : process.stderr).write(text);
    return true;
  }

  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  try {
    for (let written = 0; written < bytes.length; )
      written += whenReady(() => fs.writeSync(descriptor, bytes, written));
    return true;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    // A reader that has gone, as after `| head`, is no news to anyone.
    if (descriptor === STDOUT && code !== "EPIPE" && code !== "ECONNRESET") {
      isOutputCut = true;
      writeAll(
        STDERR,
        `error: cannot write the output: ${message}. If the command changed the board, that has landed.\n`,
      );
    }
    return false;
  }
}

export function isTerminal(descriptor: number): boolean {
  return mayBeTerminal(descriptor) && process.getBuiltinModule("node:tty").isatty(descriptor);
}

/** Rules out a pipe or a file without node:tty, which is slow to load. */
export function mayBeTerminal(descriptor: number): boolean {
  // Windows may refuse to describe a file that is open only for writing.
  return bestEffort(() => fs.fstatSync(descriptor).isCharacterDevice()) ?? false;
}

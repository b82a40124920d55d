import type { ChildProcess } from "node:child_process";
import type { Readable } from "node:stream";
import type { LocalFile } from "../store/local/local-files";
import { CappedLog } from "./capped-log";
import { signalTree, spawnTree } from "./process-tree";

/** How long a command has between being asked to end and being killed. */
const GRACE_MS = 2000;
/** A timer with a longer delay would fire at once. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export interface ShellCommand {
  /** Shell text that the person wrote. No mail, title or other text from the board ever goes into it. */
  run: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutSec: number;
  /** Text for its stdin. */
  input?: string;
  /** Takes the command line and the output, up to `LARGEST_LOG`. Without a log, the output goes to our stderr. */
  log?: LocalFile;
  /** Takes stdout, which leaves only stderr to `log`. */
  output?: LocalFile;
  /** Ends the command early. */
  signal?: AbortSignal;
}

/**
 * Runs a command through the shell, and resolves to how it failed, such as "exited with 1", if it did.
 * What the command started ends with it, and all of it ends when this process does.
 */
export async function runShellCommand(command: ShellCommand): Promise<string | undefined> {
  const log = command.log && new CappedLog(command.log);
  const output = command.output ? new CappedLog(command.output) : log;
  log?.append(`$ ${command.run}\n`);

  const child = spawnTree(command);
  // A command need not read its input.
  child.stdin?.on("error", () => {}).end(command.input);
  const copied = Promise.all([copy(child.stdout, output), copy(child.stderr, log)]);
  const ended = endOf(child);
  const failure = await withinLimits(command, ended);

  // A server that the command left running would hold the output open, so the wait for it is limited.
  signalTree(child, "SIGTERM");
  const graceOver = new Promise((resolve) => AbortSignal.timeout(GRACE_MS).addEventListener("abort", resolve));
  await Promise.race([Promise.all([ended, copied]), graceOver]);
  signalTree(child, "SIGKILL");

  for (const stream of child.stdio) stream?.destroy();
  log?.close();
  output?.close();
  return failure;
}

function copy(stream: Readable | null, log: CappedLog | undefined): Promise<void> {
  return new Promise((resolve) => {
    if (!stream) return resolve();
    stream.on("data", (bytes: Buffer) => log?.append(bytes));
    stream.on("error", () => {}).on("close", resolve);
  });
}

/** How the command failed, once it has ended. A shell that relays its output reports the exit code on descriptor 3. */
function endOf(child: ChildProcess): Promise<string | undefined> {
  const failureOf = (code: number | null): string | undefined => (code === 0 ? undefined : `exited with ${code}`);
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(`could not start (${error.message})`));
    child.on("exit", (code, signal) => resolve(signal ? `was ended by ${signal}` : failureOf(code)));
    child.stdio[3]?.on("error", () => {}).on("data", (code) => resolve(failureOf(Number(String(code)))));
  });
}

/** As `ended`, unless the time runs out or the caller stops the command first. */
function withinLimits({ timeoutSec, signal }: ShellCommand, ended: Promise<string | undefined>): typeof ended {
  return new Promise((resolve) => {
    const finish = (failure: string | undefined): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      resolve(failure);
    };
    const stop = (): void => finish("was stopped");
    const timer = setTimeout(finish, Math.min(timeoutSec * 1000, LONGEST_DELAY_MS), `timed out after ${timeoutSec} s`);

    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    void ended.then(finish);
  });
}

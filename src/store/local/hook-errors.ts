import type { Finding } from "../doctor/problems";
import { type Board, shownPath } from "../locate/board";
import { LocalFile } from "./local-files";

// A hook always exits 0, so this log is the only place where its errors show. `doctor` reads it.

const LOG = "hook-errors.log";
const LOG_CHARACTERS = 64 * 1024;
const ERRORS_THAT_COUNT = 3;
const DAYS_THAT_COUNT = 7;

export function logHookError(board: Board, host: string, agent: string, message: string): void {
  append(board, `${host} as ${agent}: ${JSON.stringify(message)}`);
}

/** After a session's start hook has worked, the host's earlier errors no longer count. */
export function logHookRecovery(board: Board, host: string): void {
  if (recentErrors(board).has(host)) append(board, `${host} works again`);
}

/** `doctor`'s finding for each host whose hooks keep failing. */
export function inspectHooks({ board }: { board: Board }): Finding[] {
  return [...recentErrors(board)]
    .filter(([, errors]) => errors.length >= ERRORS_THAT_COUNT)
    .map(([host, errors]) => ({
      file: shownPath(board, `.local/${LOG}`),
      problem: `shows that the hooks of ${host} keep failing: ${errors.length} times, last with ${errors.at(-1)}`,
      remedy: `Run \`board setup ${host}\` to bring them up to date, and start a new session. Once its first hook works, this report ends.`,
    }));
}

/** By host, the errors of the last days that came after its latest recovery. */
function recentErrors(board: Board): Map<string, string[]> {
  const sinceMs = Date.now() - DAYS_THAT_COUNT * 86_400_000;
  const entries = new LocalFile(board, LOG).read()?.matchAll(/^(\S+) ([a-z]+) (?:as .*?: (".*")|works again)\r?$/gm);

  const errors = new Map<string, string[]>();
  for (const [, at = "", host = "", message] of entries ?? []) {
    if (message === undefined) errors.delete(host);
    else if (Date.parse(at) >= sinceMs) errors.set(host, [...(errors.get(host) ?? []), message]);
  }
  return errors;
}

/** Keeps the newest entries only, since a lasting fault is met again at every tool call. */
function append(board: Board, entry: string): void {
  const log = new LocalFile(board, LOG);
  log.replace(`${log.read() ?? ""}${new Date().toISOString()} ${entry}\n`.slice(-LOG_CHARACTERS));
}

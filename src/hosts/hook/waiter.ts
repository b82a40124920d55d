import { ErrorCode, hasCode } from "../../errors";
import { catchUpPausedRuns } from "../../runs/engine/catch-up";
import { readLiveRuns } from "../../runs/operations/view";
import { randomName } from "../../store/disk/disk";
import { readBoard } from "../../store/journal/snapshot";
import { changeDetector, waitFor } from "../../store/journal/wait";
import { idleNote, inboxStamp, waiterNote } from "../../store/local/hook-files";
import { inboxOf } from "../../store/mail/inbox-files";
import { WAITER_SECONDS } from "../hosts";
import { type Hook, OUR_PREFIX } from "./event";
import { readRuns } from "./own-runs";
import { isLeftToLoop } from "./session";
import { agendaOf, type Duty } from "./turn/duties";
import { mayHaveWaiter } from "./turn/idle";

// A waiter is a background process that wakes an idle session when it has a new duty. Each agent has at most one.

const COMMAND_TIMEOUT_MS = 30_000;
/** On a busy board, a waiter spends at most this share of its time on rereading. Its own mail makes it read at once. */
const BUSIEST_SHARE = 0.02;
const CATCH_UP_SECONDS = 5;

/** Waits for work, then runs the host's wake-up command, or returns the text for a host that wakes by exit code. */
export async function wakeWhenNeeded(hook: Hook): Promise<string | undefined> {
  const { host, agent, board, event } = hook;
  if (!host.wake || !mayHaveWaiter(hook, readLiveRuns(board)) || !(await awaitNewDuty(hook))) return undefined;

  const text = `${OUR_PREFIX} There is new work for ${agent} on the board. See: board inbox ${agent}`;
  if (host.wake === "exit-code") return text;

  // Through a shell, since on Windows the program is `codex.cmd`. That shell must not look for it in the project.
  process.getBuiltinModule("node:child_process").execSync(host.wake(event.session, text), {
    cwd: board.project,
    env: { ...process.env, NoDefaultCurrentDirectoryInExePath: "1" },
    stdio: ["ignore", "ignore", "pipe"],
    timeout: COMMAND_TIMEOUT_MS,
    windowsHide: true,
  });
  return undefined;
}

/** True once the session is idle and has a duty that it did not have when it stopped. */
export async function awaitNewDuty(hook: Hook, timeoutMs = WAITER_SECONDS * 1000): Promise<boolean> {
  const { host, board, agent, event } = hook;
  const [waiter, idle, token] = [waiterNote(board, agent), idleNote(board, agent), randomName()];
  let lookAgain = new AbortController();
  const currentDuties = dutyReader(hook, () => lookAgain.abort());

  const look = (): boolean | undefined => {
    // A newer waiter has written its own token.
    if (waiter.read() !== token) return false;
    waiter.touch();

    const stopped = idle.read();
    // Claude Code starts this waiter together with the stop hook, which may not have written the idle note yet.
    if (stopped?.session !== event.session) return host.wake === "exit-code" ? undefined : false;

    const known = new Set(stopped.duties);
    if (currentDuties().every(({ key }) => known.has(key))) return undefined;
    idle.remove();
    return true;
  };

  if (host.wake !== "exit-code" && idle.read()?.session !== event.session) return false;
  try {
    // The token is never removed, since a newer waiter may have just replaced it.
    waiter.write(token);
    const deadline = process.uptime() * 1000 + timeoutMs;
    for (;;) {
      const leftMs = Math.max(0, deadline - process.uptime() * 1000);
      const outcome = await waitFor(board, { folder: ".local", timeoutMs: leftMs, signal: lookAgain.signal }, look);
      if (outcome !== undefined || !lookAgain.signal.aborted) return outcome === true;
      lookAgain = new AbortController();
    }
  } catch (error) {
    if (hasCode(error, ErrorCode.noBoard)) return false;
    throw error;
  }
}

/**
 * Gives a function for the session's duties, which reads the board again only if it has changed.
 * When it puts a read off, it calls `onDue` once that read's time has come.
 */
function dutyReader(hook: Hook, onDue: () => void): () => Duty[] {
  const { board, agent } = hook;
  let hasChanged = (): boolean => true;
  let [mailStamp, nextRead] = [0, 0];
  let duties: Duty[] = [];
  let nextCatchUp = 0;
  let timer: NodeJS.Timeout | undefined;

  return () => {
    // A person who merges a fix, or clears the way for a landing, changes no file of the board.
    if (process.uptime() >= nextCatchUp) {
      catchUpPausedRuns(board);
      nextCatchUp = process.uptime() + CATCH_UP_SECONDS;
    }

    if (!hasChanged()) return duties;
    // A message may be in the journal and not yet in its inbox. Reading the board puts it there.
    readBoard(board);
    const [stamp, started] = [inboxStamp(board, agent), process.uptime()];
    clearTimeout(timer);
    if (stamp === mailStamp && started < nextRead) {
      timer = setTimeout(onDue, (nextRead - started) * 1000).unref();
      return duties;
    }

    hasChanged = changeDetector(board, inboxOf(agent).folder);
    const { duties: all } = agendaOf(hook, readRuns(hook));
    duties = isLeftToLoop(hook) ? [] : all;
    [mailStamp, nextRead] = [stamp, started + (process.uptime() - started) / BUSIEST_SHARE];
    return duties;
  };
}

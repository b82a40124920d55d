import { ErrorCode, hasCode } from "../../errors";
import { randomName } from "../../store/disk/disk";
import { stampOf } from "../../store/disk/folder-watch";
import { changeDetector, waitFor } from "../../store/journal/wait";
import { restOf, waiterOf } from "../../store/local/hook-files";
import { inboxOf } from "../../store/mail/inbox-files";
import { WAITER_SECONDS } from "../hosts";
import type { Hook } from "./answer";
import { agendaOf } from "./duties";
import { OUR_MARK } from "./event";

const COMMAND_TIMEOUT_MS = 30_000;
/** Others' commits make a waiter reread the board for at most this share of its time. Its own mail does so at once. */
const BUSIEST_SHARE = 0.02;

/** For a host that is woken by a command. The other kind starts its waiter itself, as a second hook. */
export function startWaiter({ host, agent, board, event }: Hook): void {
  // The id becomes an argument of the host's command, where it must not pass for a flag.
  if (typeof host.wake !== "function" || !/^\w[\w.:-]*$/.test(event.session)) return;
  const { spawn } = process.getBuiltinModule("node:child_process");
  const flags = ["--as", agent, "--root", board.project, "--wake", "--session", event.session];
  spawn(process.execPath, [process.argv[1] as string, "hook", host.name, ...flags], {
    cwd: board.cwd,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  }).unref();
}

/** Waits for work, then runs the host's wake-up command, or returns the text for a host that wakes by exit code. */
export async function wakeWhenNeeded(hook: Hook): Promise<string | undefined> {
  const { host, agent, board, event, isUnattended } = hook;
  if (!host.wake || isUnattended || !(await awaitNewDuty(hook))) return undefined;
  const text = `${OUR_MARK} There is new work for ${agent} on the board. See: board inbox ${agent}`;
  if (host.wake === "exit-code") return text;
  const [command, ...args] = host.wake(event.session, text);
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  execFileSync(command, args, {
    cwd: board.project,
    stdio: ["ignore", "ignore", "pipe"],
    timeout: COMMAND_TIMEOUT_MS,
    windowsHide: true,
  });
  return undefined;
}

/**
 * True once the session rests and has a duty that it did not have when it stopped. The stop hook says which
 * those were, so nothing is lost between the two. The newest waiter of an agent ends the one before.
 * Its token stays when it ends: a removal could hit that of a successor.
 */
export async function awaitNewDuty(hook: Hook, timeoutMs = WAITER_SECONDS * 1000): Promise<boolean> {
  const { host, board, agent, event } = hook;
  const [waiter, rest, token] = [waiterOf(board, agent), restOf(board, agent), randomName()];
  const { folder } = inboxOf(agent);
  // A waiter that the host starts runs beside the stop hook, so its rest may be still to come.
  const isRestOver = (): boolean => host.wake !== "exit-code" && rest.read()?.session !== event.session;
  let hasChanged = (): boolean => true;
  let [mailStamp, nextRead] = [0, 0];
  let keys: string[] = [];
  const look = (): boolean | undefined => {
    if (waiter.read() !== token || isRestOver()) return false;
    const resting = rest.read();
    if (resting?.session !== event.session) return undefined;
    const [stamp, started] = [stampOf(board, folder), process.uptime()];
    if (hasChanged() && (stamp !== mailStamp || started >= nextRead)) {
      hasChanged = changeDetector(board, folder);
      keys = agendaOf(hook).duties.map(({ key }) => key);
      [mailStamp, nextRead] = [stamp, started + (process.uptime() - started) / BUSIEST_SHARE];
    }
    if (keys.every((key) => resting.duties.includes(key))) return undefined;
    rest.remove();
    return true;
  };
  if (isRestOver()) return false;
  try {
    waiter.write(token);
    return (await waitFor(board, { folder: ".local", timeoutMs }, look)) === true;
  } catch (error) {
    if (hasCode(error, ErrorCode.noBoard)) return false;
    throw error;
  }
}

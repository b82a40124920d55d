import { spawnSelf } from "../../../process/self";
import type { RunView } from "../../../runs/operations/view";
import { idleNote, waiterNote } from "../../../store/local/hook-files";
import type { Hook } from "../event";
import { driverOf, isUnattended } from "../session";
import type { Duty } from "./duties";

/** A waiter touches its note at least every ten seconds, so one whose note is older than this was killed. */
const SILENT_WAITER_MS = 30_000;

/** Notes that the session is idle, and which duties it had, so that only later ones wake it. */
export function becomeIdle(hook: Hook, duties: Duty[], live: RunView[]): void {
  const { host, agent, board, event } = hook;
  if (!mayHaveWaiter(hook, live)) return;
  idleNote(board, agent).write({ session: event.session, duties: duties.map(({ key }) => key) });

  // Claude Code starts its waiter itself, as a second stop hook. Codex's needs the session's id on a command line.
  if (host.wake === "exit-code" || !/^\w[\w.:-]*$/.test(event.session)) return;
  const flags = ["--as", agent, "--root", board.project, "--wake", "--session", event.session];
  spawnSelf(["hook", host.name, ...flags], { cwd: board.cwd, detached: true, stdio: "ignore" }).unref();
}

/** A session that has ended needs no wake-up. Nor does a busy one, which hears of its work when it next stops. */
export function endIdleness({ board, agent, event }: Hook): void {
  const idle = idleNote(board, agent);
  if (idle.read()?.session === event.session) idle.remove();
}

/** An agent has one waiter. This session takes it over, unless the idle session that has it drives a run and this one drives none. */
export function mayHaveWaiter(hook: Hook, live: RunView[]): boolean {
  const { host, board, agent, event } = hook;
  if (!host.wake || isUnattended(hook)) return false;

  const idleSession = idleNote(board, agent).read()?.session ?? event.session;
  if (idleSession === event.session || waiterNote(board, agent).ageMs() > SILENT_WAITER_MS) return true;
  const drivers = live.map((run) => driverOf(hook, run));
  return drivers.includes(event.session) || !drivers.includes(idleSession);
}

import type { ChildProcess, SpawnOptions } from "node:child_process";
import { bestEffort } from "../store/disk/disk";

// Starting a shell command so that it can be ended together with everything that it starts.

/**
 * Ends the process group once descriptor 3 closes, which it does when we die, even by SIGKILL.
 * SIGTERM comes first, so that git can remove its lock files and an agent can end its own children.
 */
const GUARD = "( (trap '' TERM; read _ <&3; kill -s TERM 0; sleep 2; kill -s KILL 0) >/dev/null 2>&1 & )";

// Node's "pipes" are sockets. `echo > /dev/stderr` fails on a socket, and in Codex's sandbox a Node program can
// neither read nor write one. So a command with a log gets real pipes, and `cat` passes the text through them.
// Only the command heeds SIGTERM. The rest ignores it from before it starts, or after a command as quick as `echo no; exit 1`
// our SIGTERM could end a `cat` that has yet to copy anything.
const IGNORING_TERM = "trap '' TERM";
const REPORTING_EXIT = '{ (trap - TERM; exec /bin/sh -c "$1") 3<&- 4>&-; echo $? >&3; }';
/** Keeps the outer shell alive, so that its own exit is never taken for the command's. */
const LINGER = "exec >&- 2>&-; read _ <&3";

const STDERR = 2;
const WINDOWS_STOP_SIGNALS = ["SIGINT", "SIGBREAK", "SIGHUP"] as const;

interface Launch {
  run: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  /** With a log, the output is piped to us. With `output` too, stdout and stderr stay apart. */
  log?: unknown;
  output?: unknown;
}

export function spawnTree({ run, cwd, env, input, log, output }: Launch): ChildProcess {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const printsTo = log ? "pipe" : STDERR;
  const stdio = [input === undefined ? "ignore" : "pipe", printsTo, printsTo] satisfies SpawnOptions["stdio"];
  if (process.platform === "win32")
    return endingWithUs(spawn(run, { cwd, env, stdio, shell: true, windowsHide: true }));

  const script = log
    ? `${IGNORING_TERM}; ${GUARD}; ${relaying(input !== undefined, output !== undefined)}`
    : `${GUARD}; exec /bin/sh -c "$1" 3<&-`;
  return spawn("/bin/sh", ["-c", script, "sh", run], { cwd, env, stdio: [...stdio, "pipe"], detached: true });
}

/** Shell text that runs "$1" between real pipes, and writes its exit code to descriptor 3. */
function relaying(hasInput: boolean, keepsStdoutApart: boolean): string {
  const command = hasInput ? `cat | ${REPORTING_EXIT}` : REPORTING_EXIT;
  if (!keepsStdoutApart) return `${command} 2>&1 | cat; ${LINGER}`;
  return `{ { ${command} | cat >&4; } 2>&1 | cat >&2; } 4>&1; ${LINGER}`;
}

/** Windows has no gentle way to end a console program, so there either signal kills. */
export function signalTree({ pid, exitCode, signalCode }: ChildProcess, signal: "SIGTERM" | "SIGKILL"): void {
  if (pid === undefined) return;
  if (process.platform !== "win32") return void bestEffort(() => process.kill(-pid, signal));

  // Once the shell has ended, its id may be another program's.
  if (exitCode !== null || signalCode !== null) return;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true });
}

/** When we end, Windows ends the shell but not its children, and a hidden console never hears Ctrl-C. */
function endingWithUs(child: ChildProcess): ChildProcess {
  const end = (): void => signalTree(child, "SIGKILL");
  const exit = (): never => process.exit(130);
  process.on("exit", end);
  for (const signal of WINDOWS_STOP_SIGNALS) process.on(signal, exit);

  return child.on("close", () => {
    process.off("exit", end);
    for (const signal of WINDOWS_STOP_SIGNALS) process.off(signal, exit);
  });
}

import fs from "node:fs";
import { environmentOfAnyCheckout } from "../../git/git";
import { bestEffort } from "../../store/disk/disk";
import type { LocalFile } from "../../store/local/local-files";
import type { Run } from "../../store/runs/run-format";

const GRACE_MS = 2000;

/**
 * Runs "$1" beside a guard that ends the whole process group when descriptor 3 closes. So a command
 * dies with whoever started it, even after a SIGKILL, and nobody needs to know a process id.
 */
const GUARDED = `( (trap '' TERM; read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$1" 3<&-`;

export interface Command {
  /** Shell text from the config. Nothing else ever goes into it. */
  run: string;
  timeoutSec: number;
  cwd: string;
  log: LocalFile;
  input?: LocalFile;
  /** Takes stdout, which otherwise goes to the log. */
  output?: LocalFile;
}

/** Runs one of the project's commands in its own process group. Resolves to how it failed, if it did. */
export async function runCommand(run: Pick<Run, "item" | "repository">, command: Command): Promise<string | undefined> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const { WARLOCK_AGENT: _agent, ...inherited } = environmentOfAnyCheckout();
  const { cwd, timeoutSec } = command;
  const ours = { WARLOCK_ITEM: String(run.item), WARLOCK_MAIN_CHECKOUT: run.repository, WARLOCK_WORKTREE: cwd };
  const options = { cwd, env: { ...inherited, ...ours }, windowsHide: true };
  // Files and not pipes: a sandbox may break those, and a stray child could hold one open.
  const log = command.log.openForAppending();
  const files = [command.input && fs.openSync(command.input.path, "r"), command.output?.openForAppending() ?? log, log];
  const stdio = files.map((file) => file ?? ("ignore" as const));
  fs.writeSync(log, `$ ${command.run}\n`);
  const isWindows = process.platform === "win32";
  const child = isWindows
    ? spawn(command.run, { ...options, stdio, shell: true })
    : spawn("/bin/sh", ["-c", GUARDED, "sh", command.run], { ...options, stdio: [...stdio, "pipe"], detached: true });
  for (const file of new Set(files)) if (file !== undefined) fs.closeSync(file);

  const end = (signal: NodeJS.Signals): void => {
    if (child.pid === undefined) return;
    if (isWindows) spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], { stdio: "ignore" });
    else bestEffort(() => process.kill(-(child.pid as number), signal));
  };
  let overrun: string | undefined;
  let timer = setTimeout(() => {
    overrun = `timed out after ${timeoutSec} s`;
    end("SIGTERM");
    timer = setTimeout(() => end("SIGKILL"), GRACE_MS);
  }, timeoutSec * 1000);
  const failure = await new Promise<string | undefined>((resolve) => {
    child.on("error", (error) => resolve(`could not start (${error.message})`));
    child.on("exit", (code, signal) =>
      resolve(code === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${code}`),
    );
  });
  clearTimeout(timer);
  if (!isWindows) end("SIGKILL");
  child.stdio[3]?.destroy();
  return overrun ?? failure;
}

import { counted } from "../../core/counted";
import { successEnvelope } from "../../core/envelope";
import { raiseCursor } from "../../core/operations/cursor";
import type { Mail } from "../../core/operations/watch";
import { WarlockError } from "../../errors";
import { readBoard } from "../../store/journal/snapshot";
import { openBatch, positionOf } from "../../store/mail/batch";
import type { Outcome } from "../action";
import type { Call } from "../arguments/call";
import { STDERR } from "../output/output";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs the `--exec` command on a batch of mail, and throws unless it exits 0. The caller moves the cursor. */
export async function execOnMail(call: Call, command: string, mail: Mail): Promise<Outcome> {
  const result = { timedOut: false, ...mail };
  const highest = mail.messages.at(-1)?.number ?? 0;
  const [standIn, variables] = openBatch(call.board, mail.agent, highest);
  const env = {
    ...process.env,
    ...variables,
    ...(call.whereabouts.root && { WARLOCK_BOARD_ROOT: call.board.project }),
  };
  const failure = await runShell(command, env, `${JSON.stringify(successEnvelope(result))}\n`);
  const read = positionOf(standIn);
  standIn.remove();
  const batch = `${counted(mail.messages.length, "message")} to ${mail.agent}`;
  if (failure) throw new WarlockError(null, `The command ${failure}, so its batch (${batch}) is still unread.`);
  // Later mail that the command read itself is handled too. If this fails, that mail only comes again.
  if (read > highest) readBoard(call.board).tolerating(() => raiseCursor(call.board, mail.agent, read));
  return { result, text: () => `The command handled ${batch}.` };
}

/** Resolves to how the command failed, if it did. */
function runShell(command: string, env: NodeJS.ProcessEnv, input: string): Promise<string | undefined> {
  // In a group of its own, so that stopping the watcher stops all of it: a survivor would share its batch with the next run.
  const detached = process.platform !== "win32";
  const { spawn } = process.getBuiltinModule("node:child_process");
  const stop = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGTERM");
    } finally {
      process.kill(process.pid, signal);
    }
  };
  // Before the command starts, or a signal in between would end only the watcher.
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  const child = spawn(command, { shell: true, env, detached, stdio: ["pipe", STDERR, STDERR] });
  // A command need not read its input.
  child.stdin?.on("error", () => {}).end(input);
  return new Promise<string | undefined>((resolve) => {
    child.on("error", (error) => resolve(`could not start (${error.message})`));
    child.on("exit", (code, signal) => resolve(code === 0 ? undefined : `ended with ${signal ?? `exit ${code}`}`));
  }).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  });
}

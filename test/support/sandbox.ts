import { spawnSync } from "node:child_process";

/** Each command is process 1 of its own PID namespace, and has no network. */
export const SANDBOX = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--net"];

/** Runs a command with `folder` mounted read-only, which stops root too. */
export function withReadOnly(folder: string) {
  const script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"';
  return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder];
}

/** Skips a test, with a notice, where `through` cannot run a command. In CI that is a failure instead. */
export function requireTool({ skip }, through: string[]) {
  const [command, ...rest] = through;
  const { status, stderr, error } = spawnSync(command, [...rest, "true"], { encoding: "utf8" });
  if (status === 0) return;
  const notice = `${command} does not work here: ${error?.message ?? stderr.trim()}`;
  if (process.env.CI === "true") throw new Error(notice);
  console.warn(`Skipped, since ${notice}`);
  skip(notice);
}

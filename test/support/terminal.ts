import { spawnSync } from "node:child_process";
import { BIN, type Project } from "./project";

/** Runs `board` on a real pseudo-terminal, through util-linux's `script`, and gives all that the terminal got. */
export function onTerminal(project: Project, args: string[], env = {}) {
  const command = [process.execPath, BIN, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const { status, stdout } = spawnSync("script", ["-qec", command, "/dev/null"], {
    cwd: project.path,
    env: { ...process.env, TERM: "xterm", ...env },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
  });
  return { exit: status, screen: stdout };
}

// Where our own program and files are. This code runs in three forms: as the npm package's command, as its library,
// and inside the standalone executable, where there is no Node to start and no folder of ours on disk.
import type { ChildProcess, SpawnOptions } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** The program and arguments that run `board <args>` from this very copy, whatever the PATH holds. */
export function ownCommand(args: string[]): [program: string, args: string[]] {
  return [process.execPath, isExecutable() ? args : [path.join(distFolder(), "launch.js"), ...args]];
}

/** Starts `board <args>`. A missing program is the child's failure. */
export function spawnSelf(args: string[], options: SpawnOptions): ChildProcess {
  return process.getBuiltinModule("node:child_process").spawn(...ownCommand(args), { windowsHide: true, ...options });
}

/** Reads a file that the build made, by its path under `dist`, such as "web/page.js". */
export function readOwnFile(name: string): Buffer {
  return isExecutable()
    ? Buffer.from(process.getBuiltinModule("node:sea").getAsset(name))
    : fs.readFileSync(path.join(distFolder(), name));
}

/**
 * The executable's launcher gives each bundle the executable itself as its folder. Node's `isSea()` would also be
 * true in someone else's executable that holds our library, and we would start their program for ours.
 */
function isExecutable(): boolean {
  return __dirname === process.execPath;
}

/** The library is in dist, a command's bundle in dist/actions, and tests run this file from src/process. */
function distFolder(): string {
  const wayToDist = { actions: "..", process: "../../dist" }[path.basename(__dirname)];
  return path.resolve(__dirname, wayToDist ?? ".");
}

// Runs once after installation. The launcher saves a code cache at a command's first use, but an agent in a
// sandbox, or any user of a copy that root installed, cannot write it. So the commands that agents use get theirs now.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const LOOP = [
  "add Orders --assignee worker --reviewer reviewer",
  "take",
  "status 1 ready-for-review",
  "send reviewer Ready --item 1 --ask --body Text",
  "watch reviewer --timeout 0",
  "inbox reviewer",
  "inbox",
  "status",
  "status 1",
  "comment 1 Text",
  "log 1",
];

// An install from git brings along the cache of the clone that it was built in, which no longer fits.
fs.rmSync(`${__dirname}/cache`, { recursive: true, force: true });

const scratch = fs.mkdtempSync(path.join(tmpdir(), "board-cache-"));
try {
  for (const format of [["--json"], []]) {
    const project = fs.mkdtempSync(`${scratch}/`);
    const env = { ...process.env, WARLOCK_BOARD_ROOT: project, WARLOCK_AGENT: "worker" };
    for (const command of ["init", ...LOOP]) {
      spawnSync(process.execPath, [`${__dirname}/launch.js`, ...command.split(" "), ...format], {
        env,
        stdio: "ignore",
      });
    }
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}

// Preloaded into a worker: a real SIGKILL at the KILL_AT-th point of its work. There is a point before each step of a
// transaction and each note that the landing leaves, before each git command that writes, and inside the fast-forward.
const childProcess = require("node:child_process");
const fs = require("node:fs");

let left = Number(process.env.KILL_AT);
delete process.env.NODE_OPTIONS;

function point(lastDeed) {
  if (--left !== 0) return;
  lastDeed?.();
  process.kill(process.pid, "SIGKILL");
}

for (const name of ["linkSync", "renameSync"]) {
  const real = fs[name];
  fs[name] = (from, to) => {
    if (!/\.seq|\.(heartbeat|turns)$|latest-command/.test(to)) point();
    return real(from, to);
  };
}

const { spawnSync } = childProcess;
childProcess.spawnSync = (program, args, options) => {
  if (["commit-tree", "clone", "checkout", "merge"].some((word) => args.includes(word))) point();
  // Git writes the files, and is killed before it moves the branch.
  if (args.includes("--ff-only"))
    point(() => spawnSync(program, ["read-tree", "-m", "-u", "HEAD", args.at(-1)], options));
  return spawnSync(program, args, options);
};

// Preloaded into the built command: a real SIGKILL just before its KILL_AT-th call that changes a file in the project.
const fs = require("node:fs");

let left = Number(process.env.KILL_AT);
for (const name of ["mkdir", "writeFile", "appendFile", "write", "link", "rename", "truncate", "unlink"]) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (target, ...rest) => {
    const counts = typeof target === "number" || String(target).startsWith(process.cwd());
    if (counts && --left === 0) process.kill(process.pid, "SIGKILL");
    return real(target, ...rest);
  };
}

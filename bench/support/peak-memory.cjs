// Preloaded into a separate, untimed run. Linux only: elsewhere the column stays empty.
const fs = require("node:fs");

process.on("exit", () => {
  if (fs.existsSync("/proc/self/status"))
    fs.writeFileSync(process.env.BENCH_STATUS_FILE, fs.readFileSync("/proc/self/status"));
});

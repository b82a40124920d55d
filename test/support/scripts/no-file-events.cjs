// Preloaded into `board`. With FILE_EVENTS=broken watching fails, and with FILE_EVENTS=silent it never reports.
const { EventEmitter } = require("node:events");
const fs = require("node:fs");

fs.watch = () => {
  fs.writeSync(2, "subscribed\n");
  if (process.env.FILE_EVENTS === "broken") throw Object.assign(new Error("no watches left"), { code: "ENOSPC" });
  return Object.assign(new EventEmitter(), { close() {}, ref() {}, unref() {} });
};

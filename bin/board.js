#!/usr/bin/env node
try {
  require("../dist/launch.js");
} catch (error) {
  process.stderr.write(`${require("./not-built.js")(error).message}\n`);
  process.exitCode = 1;
}

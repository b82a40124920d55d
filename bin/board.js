#!/usr/bin/env node
// Not by `require`, whose search for the file and its package would add a tenth to what the launcher costs.
try {
  const dist = `${__dirname}/../dist`;
  const filename = `${dist}/launch.js`;
  const source = process.getBuiltinModule("node:fs").readFileSync(filename, "utf8");
  process.getBuiltinModule("node:vm").compileFunction(source, ["__dirname"], { filename })(dist);
} catch (error) {
  process.stderr.write(`${require("./not-built.js")(error).message}\n`);
  process.exitCode = 1;
}

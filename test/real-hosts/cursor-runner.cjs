// node cursor-runner.cjs <folder of @cursor/sdk> <JSON list of [event, payload]> writes replies.json: what Cursor's own hook
// runner makes of this project's hooks. The SDK needs an account to start an agent and does not export the runner,
// so two lines that export it are added to the pinned files as they load.
const fs = require("node:fs");
const path = require("node:path");

const EXPORTS = {
  "index.js": ["module.exports=a})();", "module.exports={load:i}})();"],
  "931.js": ["createLocalExecutor:()=>ZV", "createHooksRuntime:()=>uH"],
};

const loadAsUsual = require.extensions[".js"];
require.extensions[".js"] = (module, file) => {
  // The SDK's native shell parser is built for Node 22 and crashes Node 20. The hook runner does not use it.
  if (file.includes("/vendor/tree-sitter"))
    return module._compile("module.exports = class { setLanguage() {} };", file);

  const change = file.includes("@cursor/sdk/") && EXPORTS[path.basename(file)];
  return change ? module._compile(fs.readFileSync(file, "utf8").replace(...change), file) : loadAsUsual(module, file);
};

async function main(sdk, calls) {
  const { load } = require(path.join(sdk, "dist/cjs/index.js"));
  await Promise.all([load.e(596), load.e(931)]);
  const { createHooksRuntime } = load("./src/agent/local-executor.ts");

  const replies = {};
  for (const transport of ["stdin", "here-document"]) {
    const options = { useCommandHookStdinTransport: transport === "stdin", includeEnterpriseHooks: false };
    const { hookExecutor } = (await createHooksRuntime({ projectRoot: process.cwd() }, options)).createSessionRuntime();
    replies[transport] = [];
    for (const [event, payload] of JSON.parse(calls))
      replies[transport].push(await hookExecutor.executeHookForStep(event, { conversation_id: transport, ...payload }));
  }
  fs.writeFileSync("replies.json", JSON.stringify(replies));
  process.exit();
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.stack);
  process.exit(1);
});

// Runs `board watch` again and again, as an agent does. The library's watchBoard would move the cursor before
// the mail is recorded, so this loads the command's own bundle, and takes its output as the delivery.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { bodyOf, ledgerWriter, stopFile } from "./ledger.mjs";

const [project, name] = process.argv.slice(2);
const { main } = loadBundle("actions/watch.js");
const record = ledgerWriter(project);
const { writeSync } = fs;

/** As the launcher does: each bundle is one function expression. */
function loadBundle(name) {
  const file = path.join(import.meta.dirname, "../../dist", name);
  const loaded = { exports: {} };
  const require = (id) => (id.startsWith("./") ? loadBundle(id) : process.getBuiltinModule(id));
  vm.runInThisContext(fs.readFileSync(file, "utf8"))(loaded, loaded.exports, require, file, path.dirname(file));
  return loaded.exports;
}

function receive({ ok, code, message, messages = [], warnings = [] }) {
  for (const { number, subject, body } of messages) {
    if (body === bodyOf(subject)) record({ event: "mail", name, number, token: subject });
    else record({ event: "error", name, message: `message ${number} came torn` });
  }
  if (!ok && code !== "WL7404") record({ event: "error", name, message });
  for (const warning of warnings) record({ event: "error", name, message: warning });
}

writeSync(1, "at work\n");
fs.writeSync = (file, bytes, ...rest) => {
  if (file !== 1) return writeSync(file, bytes, ...rest);
  receive(JSON.parse(bytes));
  return bytes.length;
};
for (let isDone = false; !isDone; ) {
  const isLast = fs.existsSync(stopFile(project, "watcher"));
  isDone = (await main([name, "--root", project, "--timeout", "1", "--json"])) !== 0 && isLast;
}

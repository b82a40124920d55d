// Calls the built library from a real process, once every racer is ready.
// argv: the function's name and the project. The starting signal is the list of argument lists.
const library = require("../../../dist/index.js");

const [name, project] = process.argv.slice(2);

process.once("message", (calls) => {
  const outcomes = calls.map((args) => {
    try {
      return { ok: true, value: library[name](...args, project) };
    } catch (error) {
      return { ok: false, code: error.code, message: error.message };
    }
  });
  process.send(outcomes, () => process.exit());
});
process.send("ready");

// One turn of a scripted agent under `board work`, where `claude -p` or `codex exec -` would stand.
import fs from "node:fs";
import { ask, git } from "./commands.mjs";

/** The files that it writes for each item. On any other item it gets nowhere. */
const SOLUTIONS = {
  "Add net prices": {
    "net.mjs": "export const net = (gross) => gross / 1.2;\n",
    "net.test.mjs": testOf("net", "net(120)", 100),
  },
  "Add up the cart's net prices": {
    "total.mjs":
      'import { net } from "./net.mjs";\nexport const total = (prices) => prices.map(net).reduce((a, b) => a + b);\n',
    "total.test.mjs": testOf("total", "total([120, 60])", 150),
  },
  "Add discounts": {
    "discount.mjs": "export const discount = (price, percent) => price - (price * percent) / 100;\n",
    "discount.test.mjs": testOf("discount", "discount(80, 25)", 60),
  },
};

function testOf(name, call, expected) {
  return `import assert from "node:assert";\nimport { ${name} } from "./${name}.mjs";\nassert.equal(${call}, ${expected});\n`;
}

const prompt = fs.readFileSync(0, "utf8");
const id = process.env.WARLOCK_ITEM;
const { title, assignee } = ask("status", id).item;

if (prompt.includes("Review item")) {
  ask("send", assignee, "Looks right", "--item", id, "--verdict", "approved", "--commit", "HEAD");
} else if (SOLUTIONS[title]) {
  for (const [file, text] of Object.entries(SOLUTIONS[title])) fs.writeFileSync(file, text);
  git("add", ".");
  git("commit", "-m", title);
  ask("submit", id, title);
}

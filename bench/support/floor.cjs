// The least that a view can do, checking nothing: read and parse every item, then print them.
const fs = require("node:fs");

const ITEMS = ".warlock/board/items";
const items = fs
  .readdirSync(ITEMS)
  .filter((name) => name !== ".seq")
  .map((name) => JSON.parse(fs.readFileSync(`${ITEMS}/${name}`, "utf8")));
fs.writeFileSync(1, JSON.stringify({ items }, null, 2));

// The least that a listing can do: read, parse and print every item, checking nothing.
const fs = require("node:fs");

const folder = ".warlock/board/items";
const names = fs.readdirSync(folder).filter((name) => name.endsWith(".json"));
const items = names.map((name) => JSON.parse(fs.readFileSync(`${folder}/${name}`, "utf8")));
fs.writeFileSync(1, JSON.stringify({ items }, null, 2));

// The least that a view can do, checking nothing: read and parse every item, then print them
// or, with the argument "inbox", read every message too.
const fs = require("node:fs");

const BOARD = ".warlock/board";
const readAll = (folder) =>
  fs
    .readdirSync(`${BOARD}/${folder}`)
    .filter((name) => name !== ".seq")
    .map((name) => fs.readFileSync(`${BOARD}/${folder}/${name}`, "utf8"));

const items = readAll("items").map((text) => JSON.parse(text));
if (process.argv[2] === "inbox")
  fs.readdirSync(BOARD)
    .filter((name) => name.startsWith("to-"))
    .map(readAll);
else fs.writeFileSync(1, JSON.stringify({ items }, null, 2));

// Writes a board from a seed: node generate.mjs <folder> <size> <seed>
// It has `size` items and `size` messages. The files are written directly, since 20,000 synced transactions take a minute.
import fs from "node:fs";
import { formatBoardMessage, initBoard } from "../../dist/index.js";

const [project, size, seed] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];
const WORDS =
  "the order cache login retry parser schema index query limit token review test fix route model queue".split(" ");
const PAIRS = [
  ["implementer", "reviewer"],
  ["implementer", "reviewer"],
  ["tester", "reviewer"],
];
const ROUND = ["in-progress", "ready-for-review"];

let state = seed;
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}
const pick = (list) => list[Math.floor(random() * list.length)];
const words = (count) => Array.from({ length: count }, () => pick(WORDS)).join(" ");
const body = () => Array.from({ length: 10 }, () => words(50)).join(".\n\n");
const timeOf = (number, step = 0) =>
  new Date(Date.UTC(2026, 0, 1) + (number - size) * 600_000 + step * 60_000).toISOString();
/** The newest work is still open; the rest is finished. */
const isRecent = (number) => number > size - 6;

function write(folder, number, title, extension, text) {
  const padded = String(number).padStart(4, "0");
  if (number === 1) fs.mkdirSync(`${project}/.warlock/board/${folder}/.seq`, { recursive: true });
  fs.writeFileSync(`${project}/.warlock/board/${folder}/.seq/${padded}`, "");
  fs.writeFileSync(
    `${project}/.warlock/board/${folder}/${padded}-${title.replaceAll(" ", "-").slice(0, 48)}${extension}`,
    text,
  );
}

function writeItem(id) {
  const [assignee, reviewer] = pick(PAIRS);
  const path = ["todo", ...ROUND, ...(random() < 0.3 ? ["changes-requested", ...ROUND] : []), "approved"];
  const states = isRecent(id) ? path.slice(0, 1 + (id % 3)) : path;
  const history = states.map((to, step) => ({
    from: states[step - 1] ?? null,
    to,
    by: ROUND.includes(to) ? assignee : reviewer,
    at: timeOf(id, step),
    note: step > 1 ? words(6) : null,
  }));
  const title = words(5);
  const { to, at } = history.at(-1);
  const item = { id, title, state: to, assignee, reviewer, createdAt: timeOf(id), updatedAt: at, history };
  write(
    "items",
    id,
    title,
    ".json",
    `${JSON.stringify(random() < 0.25 ? { ...item, body: body() } : item, null, 2)}\n`,
  );
}

const inboxes = {};
function writeMessage(count, head, verdict) {
  const inbox = inboxes[head.to] ?? { highest: 0, read: 0 };
  inboxes[head.to] = inbox;
  inbox.highest++;
  if (count <= size - 3) inbox.read = inbox.highest;
  const subject = words(5);
  write(
    `to-${head.to}`,
    inbox.highest,
    subject,
    ".md",
    formatBoardMessage({ ...head, subject, at: timeOf(count) }, body(), verdict),
  );
  return inbox.highest;
}

fs.mkdirSync(project, { recursive: true });
initBoard(project);
for (let id = 1; id <= size; id++) writeItem(id);
for (let count = 1; count < size; count += 2) {
  const [assignee, reviewer] = pick(PAIRS);
  const ask = random() < 0.5 || isRecent(count);
  const number = writeMessage(count, { from: assignee, to: reviewer, item: count, ask });
  const re = ask && !isRecent(count) ? [number] : undefined;
  writeMessage(count + 1, { from: reviewer, to: assignee, item: count, re }, isRecent(count) ? null : "approved");
}
for (const [agent, { read }] of Object.entries(inboxes))
  fs.writeFileSync(`${project}/.warlock/board/cursors/${agent}`, `${read}\n`);
// As long a journal as these changes would have left, near enough for a search that doubles.
for (let slot = 1; slot <= 2 * size; slot++) fs.writeFileSync(`${project}/.warlock/board/.journal/${slot}`, "");

// Holds the files against the ledger. It reads them with no help from the product, whose reader could hide a fault.
import fs from "node:fs";
import path from "node:path";
import { bodyOf, INBOXES } from "./ledger.mjs";

export function audit(project, ledger) {
  const faults = { lost: 0, doubled: 0, torn: 0, reordered: ledger.deliveredOutOfOrder, "never delivered": 0 };
  const copies = new Map();

  /** Takes one ordered list of tokens: the items, an item's history or an inbox. */
  function enter(place, tokens) {
    let latestBegin = 0;
    for (const token of tokens) {
      const change = ledger.changes.get(token);
      // Unknown, or refused.
      if (!change) faults.torn++;
      // It was acknowledged before one that stands ahead of it had begun.
      if (change?.acknowledged < latestBegin) faults.reordered++;
      latestBegin = Math.max(latestBegin, change?.began ?? 0);
      copies.set(`${token} ${place}`, (copies.get(`${token} ${place}`) ?? 0) + 1);
    }
  }

  function numberedFiles(folder) {
    const directory = path.join(project, ".warlock/board", folder);
    const names = fs.existsSync(directory) ? fs.readdirSync(directory).filter((name) => name !== ".seq") : [];
    const files = names
      .map((name) => ({ number: Number.parseInt(name, 10), text: fs.readFileSync(path.join(directory, name), "utf8") }))
      .sort((a, b) => a.number - b.number);
    const numbers = new Set(files.map(({ number }) => number));
    faults.doubled += files.length - numbers.size;
    faults.lost += (files.at(-1)?.number ?? 0) - numbers.size;
    return files;
  }

  const titles = numberedFiles("items").flatMap(({ number, text }) => {
    const item = parsed(text);
    if (!isWhole(item, number)) faults.torn++;
    enter(`item ${number}`, item?.history.slice(1).map(({ note }) => note) ?? []);
    return item?.title ?? [];
  });
  enter("items", titles);

  for (const inbox of INBOXES) {
    const subjects = numberedFiles(`to-${inbox}`).flatMap(({ number, text }) => {
      const [, token, body] = text.match(/^---\n.*?\nsubject: (\S+)\n.*?---\n\n(.*?)\n(\nVERDICT: [A-Z ]+\n)?$/s) ?? [];
      if (!token || body !== bodyOf(token)) faults.torn++;
      if (ledger.delivered.get(`${inbox}/${number}`) !== token) faults["never delivered"]++;
      return token ?? [];
    });
    enter(inbox, subjects);
  }

  for (const [token, { adds, item, to = [], acknowledged }] of ledger.changes) {
    const places = [...to, ...(adds ? ["items"] : []), ...(item ? [`item ${item}`] : [])];
    const counts = places.map((place) => copies.get(`${token} ${place}`) ?? 0);
    if (counts.some((count) => count > 1)) faults.doubled++;
    if (counts.includes(0) && counts.some((count) => count > 0)) faults.torn++;
    if (counts.includes(0) && acknowledged) faults.lost++;
  }
  return faults;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isWhole(item, number) {
  if (item?.id !== number || item.body !== bodyOf(item.title)) return false;
  const { history, state } = item;
  return history.at(-1).to === state && history.every(({ from }, index) => from === (history[index - 1]?.to ?? null));
}

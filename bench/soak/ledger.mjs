import fs from "node:fs";
import path from "node:path";

export const INBOXES = ["left", "right"];

const ledgerFile = (project) => path.join(project, "ledger.jsonl");
export const stopFile = (project, role) => path.join(project, `stop-${role}s`);

/** A body that only its own token gives, so that a torn or mixed-up one shows. */
export const bodyOf = (token) => `${token} é\n`.repeat(1 + (Number(token.split(".").at(-1)) % 200)).trimEnd();

/** Returns a function that appends one entry. Each is a single short write, so processes do not mix their lines. */
export function ledgerWriter(project) {
  const file = fs.openSync(ledgerFile(project), "a");
  return (entry) => fs.writeSync(file, `\n${JSON.stringify(entry)}\n`);
}

/** What the processes say they did, kept outside the board, to hold the board against. */
export class Ledger {
  /** By token: the change, and the ledger's lines at which it `began` and was `acknowledged`. */
  changes = new Map();
  acknowledged = 0;
  changesBy = new Map();
  waitsMs = [];
  errors = [];
  /** `<inbox>/<number>` to the subject that its watcher got. */
  delivered = new Map();
  deliveredOutOfOrder = 0;
  #highestDelivered = new Map();
  #gaveUp = new Set();
  #offset = 0;
  #line = 0;

  constructor(project) {
    this.file = fs.openSync(ledgerFile(project), "a+");
  }

  catchUp() {
    const bytes = Buffer.alloc(fs.fstatSync(this.file).size - this.#offset);
    fs.readSync(this.file, bytes, 0, bytes.length, this.#offset);
    const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
    this.#offset += whole.length;
    // A kill can cut a write at a page boundary. No entry nests, so a line that ends in a brace is whole.
    for (const line of whole.toString().split("\n")) if (line.endsWith("}")) this.#enter(JSON.parse(line));
  }

  /** It gave up on a busy board, or got less than a quarter of an even share. */
  isStarved(writer) {
    return this.#gaveUp.has(writer) || (this.changesBy.get(writer) ?? 0) < this.acknowledged / this.changesBy.size / 4;
  }

  #enter(entry) {
    const line = ++this.#line;
    const { event, token, name } = entry;
    if (event === "begin") this.changes.set(token, { ...entry, began: line });
    else if (event === "done") {
      Object.assign(this.changes.get(token), { acknowledged: line });
      this.acknowledged++;
      this.changesBy.set(name, (this.changesBy.get(name) ?? 0) + 1);
      this.waitsMs.push(entry.ms);
    } else if (event === "refused") this.changes.delete(token);
    else if (event === "mail") this.#deliver(entry);
    else {
      this.errors.push(`${name}: ${entry.message}`);
      if (entry.message.includes("kept the board busy")) this.#gaveUp.add(name);
    }
  }

  #deliver({ name, number, token }) {
    const highest = this.#highestDelivered.get(name) ?? 0;
    // A watcher that was killed may repeat mail, but must never jump ahead.
    if (number > highest + 1) this.deliveredOutOfOrder++;
    this.#highestDelivered.set(name, Math.max(highest, number));
    this.delivered.set(`${name}/${number}`, token);
  }
}

// Makes changes as fast as it can. Each carries a token, which the ledger has before the board does.
import fs from "node:fs";
import * as board from "../../dist/index.js";
import { bodyOf, INBOXES, ledgerWriter, stopFile } from "./ledger.mjs";

const [project, name, life] = process.argv.slice(2);
const record = ledgerWriter(project);
const pick = (list) => list[Math.floor(Math.random() * list.length)];
/** All writers fight over the newest dozen items. */
let newest = 0;
const contested = () => Math.max(1, newest - Math.floor(Math.random() * 12));

function send(token, to, rest = {}) {
  const make = () => board.sendBoardMessage({ to, from: name, subject: token, body: bodyOf(token), ...rest }, project);
  return { to, item: rest.item, make };
}

function add(token) {
  const make = () => {
    newest = board.addBoardItem({ title: token, body: bodyOf(token) }, project).id;
  };
  return { adds: true, make };
}

function comment(token) {
  const item = contested();
  return { item, make: () => board.commentOnBoardItem(item, token, { by: name }, project) };
}

function moveOn(token) {
  const { id: item, state } = board.readBoardItem(contested(), project);
  if (state === "ready-for-review") {
    return send(token, [pick(INBOXES)], { item, verdict: pick(["approved", "changes-requested"]) });
  }
  const to = state === "in-progress" ? "ready-for-review" : "in-progress";
  return { item, make: () => board.moveBoardItem(item, to, { by: name, note: token }, project) };
}

const sendOne = (token) => send(token, [pick(INBOXES)]);
const sendBoth = (token) => send(token, INBOXES);
const MIX = [add, sendOne, sendBoth, comment, comment, comment, moveOn, moveOn, moveOn, moveOn, moveOn, moveOn];

fs.writeSync(1, "at work\n");
for (let count = 0; !fs.existsSync(stopFile(project, "writer")); count++) {
  const token = `${name}.${life}.${count}`;
  const { make, ...plan } = (newest === 0 ? add : pick(MIX))(token);
  const started = Date.now();
  record({ event: "begin", token, ...plan });
  try {
    make();
    record({ event: "done", token, name, ms: Date.now() - started });
  } catch (error) {
    // Another writer moved the item first.
    record(error.code === "WL7403" ? { event: "refused", token } : { event: "error", name, message: error.message });
  }
}

// One side of the demo: node agent.mjs <implementer|reviewer>
// It knows the other side only through `board`, as a coding agent would.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const BIN = path.resolve(import.meta.dirname, "../../bin/board.js");
const agent = process.argv[2];

function board(...args) {
  console.log(`${agent.padEnd(11)} $ board ${args.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")}`);
  const env = { ...process.env, WARLOCK_AGENT: agent };
  const answer = JSON.parse(spawnSync(process.execPath, [BIN, ...args, "--json"], { env, encoding: "utf8" }).stdout);
  if (!answer.ok) throw new Error(answer.message);
  return answer;
}

function nextMessage() {
  const [message] = board("watch", "--timeout", "60", "--limit", "1").messages;
  console.log(`${agent.padEnd(11)}   got "${message.subject}"${message.verdict ? `: ${message.verdict}` : ""}`);
  return message;
}

function implement() {
  const id = String(board("take", "--timeout", "60").item.id);
  const drafts = [
    ["Orders module ready", "export const list = () => Order.all();\n"],
    ["Fixed the review", "export const list = () => Order.all().map(OrderResource.from);\n"],
  ];
  for (const [subject, code] of drafts) {
    fs.writeFileSync("orders.js", code);
    board("status", id, "ready-for-review");
    board("send", "reviewer", subject, "--item", id, "--ask", "--body", "See orders.js.");
    if (nextMessage().verdict === "approved") return;
    board("status", id, "in-progress");
  }
  throw new Error("The reviewer approved no draft.");
}

function review() {
  for (let approved = false; !approved; ) {
    const request = nextMessage();
    approved = fs.readFileSync("orders.js", "utf8").includes("OrderResource");
    const [verdict, body] = approved
      ? ["approved", "Good now."]
      : ["changes-requested", "Wrap the rows in OrderResource."];
    board("send", request.from, "Review", "--re", String(request.number), "--verdict", verdict, "--body", body);
  }
}

({ implementer: implement, reviewer: review })[agent]();

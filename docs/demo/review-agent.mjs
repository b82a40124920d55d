// One side of the review loop, named by WARLOCK_AGENT. It knows the other side only through `board`, as a coding agent would.
import fs from "node:fs";
import { ask, git, typed } from "./commands.mjs";

const agent = process.env.WARLOCK_AGENT;

function board(...args) {
  console.log(`${agent.padEnd(11)} $ ${typed("board", ...args)}`);
  return ask(...args);
}

function nextMessage() {
  const [message] = board("watch", "--timeout", "60", "--limit", "1").messages;
  console.log(`${agent.padEnd(11)}   got "${message.subject}"${message.verdict ? `: ${message.verdict}` : ""}`);
  return message;
}

function implement() {
  const id = String(board("take", "--timeout", "60").item.id);
  const drafts = [
    ["Add the orders module", "export const list = () => Order.all();\n"],
    ["Wrap the rows", "export const list = () => Order.all().map(OrderResource.from);\n"],
  ];
  for (const [subject, code] of drafts) {
    fs.writeFileSync("orders.mjs", code);
    git("add", "orders.mjs");
    git("commit", "-m", subject);
    board("submit", id, subject);
    if (nextMessage().verdict === "approved") return;
  }
  throw new Error("The reviewer approved no draft.");
}

function review() {
  for (let approved = false; !approved; ) {
    const request = nextMessage();
    approved = fs.readFileSync("orders.mjs", "utf8").includes("OrderResource");
    const [verdict, body] = approved
      ? ["approved", "Good now."]
      : ["changes-requested", "Wrap the rows in OrderResource."];
    board("send", request.from, "Review", "--re", String(request.number), "--verdict", verdict, "--body", body);
  }
}

({ implementer: implement, reviewer: review })[agent]();

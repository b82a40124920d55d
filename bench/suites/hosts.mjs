import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BIN } from "../support/bench.mjs";

const SETTLE_MS = 60;
const VIEW_TARGETS = { 10: 1.5, 1000: 2, 10000: 4.5 };
const HOOK = ["hook", "claude", "--as", "implementer"];
const SHELL = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "npm test 2>&1 | tail" } };
const AFTER = { ...SHELL, hook_event_name: "PostToolUse" };
const PROMPT = { hook_event_name: "UserPromptSubmit", prompt: "Go on" };
const STOP = { hook_event_name: "Stop" };
const EDIT = { hook_event_name: "PreToolUse", tool_name: "Write", tool_input: { file_path: "src/orders.js" } };

/** What an agent's host pays for the hooks, and what a call to a running MCP server takes. */
export default async function hosts(bench) {
  for (const size of bench.sizes) {
    const cwd = bench.board(size);
    // A board that grew through commands has its index already.
    bench.json(cwd, ["inbox"]);
    const inputOf = (event) => JSON.stringify({ session_id: "s", cwd, ...event });
    // `write` is another process's change, made before each round and not timed.
    const hook = (name, event, target, write) =>
      bench.command(
        { name: `hook: ${name}`, size, target },
        {
          cwd,
          args() {
            write?.();
            return HOOK;
          },
          input: inputOf(event),
        },
      );
    const otherWrite = () => bench.otherWrite(cwd);
    const beginTurn = () => {
      bench.run(process.execPath, [BIN, ...HOOK], { cwd, input: inputOf(PROMPT) });
      otherWrite();
    };
    const newMail = () => bench.json(cwd, ["send", "implementer", "News", "--from", "reviewer"]);

    await hook("before a tool, no live run", SHELL, 1.25);
    await hook("after a tool, no new mail", AFTER, 1.3, otherWrite);
    await hook("after a tool, new mail", AFTER, 1.3, newMail);
    // Or that row's mail would stay open work, of which the next rows would have more with each round that it ran.
    bench.json(cwd, ["watch", "implementer", "--timeout", "0"]);
    await hook("start", { hook_event_name: "SessionStart" }, VIEW_TARGETS[size], otherWrite);
    await hook("prompt", PROMPT);
    await hook("stop", STOP, VIEW_TARGETS[size], beginTurn);
    await servers(bench, cwd, size);
    startRun(bench, cwd);
    await hook("before a command, live run", SHELL);
    await hook("before an edit, live run", EDIT);
    await hook("after a tool, live run", AFTER, 1.3);
    await hook("stop, live run", STOP, undefined, beginTurn);
  }
}

async function servers(bench, cwd, size) {
  const [implementer, reviewer] = await Promise.all(
    ["implementer", "reviewer"].map((agent) => connect(bench, cwd, agent)),
  );
  try {
    const message = { to: ["reviewer"], subject: "Ready" };
    while ((await reviewer.call("watch", { timeoutMs: 0 })).ok);
    await bench.inTurns(
      { name: "MCP: send starts → watch returns", size, target: size === 10 ? 0.5 : undefined },
      async () => {
        const watching = reviewer.call("watch").then((mail) => ({ mail, at: performance.now() }));
        await sleep(SETTLE_MS + Math.random() * 20);
        const started = performance.now();
        const [{ mail, at }] = await Promise.all([watching, implementer.call("send", message)]);
        if (mail.messages?.length !== 1) throw new Error(`watch gave ${JSON.stringify(mail)}`);
        await reviewer.client.ping();
        return { ms: at - started };
      },
    );

    const add = async () => (await implementer.call("add", { title: "Orders", reviewer: "reviewer" })).item.id;
    // Each gives the input of one call, and is not timed.
    const inputs = {
      status: () => ({ id: 1 }),
      inbox: () => ({}),
      log: () => ({ id: 1 }),
      take: async () => ({ id: await add() }),
      send: () => message,
      add: () => ({ title: "Orders" }),
      submit: async () => ({ id: (await implementer.call("take", { id: await add() })).item.id }),
      close: async () => ({ id: await add() }),
    };
    for (const [tool, prepare] of Object.entries(inputs)) {
      await bench.inTurns({ name: `MCP: ${tool}`, size }, async () => {
        const input = await prepare();
        const started = performance.now();
        const result = await implementer.call(tool, input);
        return { ms: performance.now() - started, bytes: JSON.stringify(result).length };
      });
    }
  } finally {
    await Promise.all([implementer.client.close(), reviewer.client.close()]);
  }
}

async function connect(bench, cwd, agent) {
  const client = new Client({ name: "bench", version: "1" });
  const server = { command: process.execPath, args: [BIN, "mcp", "--as", agent], cwd, env: bench.env };
  await client.connect(new StdioClientTransport(server));
  const call = async (name, input = {}) => {
    const { isError, structuredContent } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name}: ${structuredContent.message}`);
    return structuredContent;
  };
  return { client, call };
}

function startRun(bench, cwd) {
  const git = (...args) =>
    bench.run("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", ...args], { cwd });
  fs.writeFileSync(path.join(cwd, "board.config.json"), '{"checks":{"default":[{"name":"test","run":"true"}]}}');
  git("init", "-b", "main");
  git("add", "-A");
  git("commit", "-m", "Start");
  git("switch", "-c", "task");
  const { item } = bench.json(cwd, ["add", "Orders", "--assignee", "implementer"]);
  bench.json(cwd, ["run", "start", String(item.id), "--flow", "do"]);
}

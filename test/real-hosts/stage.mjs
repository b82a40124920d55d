// Runs inside the namespace: node stage.mjs <play.json>. It serves the scripted models, runs the play's
// shell script, and writes every request that the clients made to <play.json>.requests.
import { spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";

const file = process.argv[2];
const { script, turns, port } = JSON.parse(fs.readFileSync(file, "utf8"));
const requests = { claude: [], codex: [], gemini: [] };

/** For each client: the path that it calls, which calls are turns, and a turn as its API's events. */
const MODELS = {
  claude: {
    path: /\/v1\/messages(\?|$)/,
    isTurn: ({ tools }) => tools?.length > 0,
    events({ say, shell, write, content = "text", tool, builtIn, input }, id) {
      const [name, args] =
        (shell && ["Bash", { command: shell }]) ||
        (write && ["Write", { file_path: write, content }]) ||
        (tool ? [`mcp__board__${tool}`, input] : [builtIn, input]);
      const usage = { input_tokens: 1, output_tokens: 1 };
      const message = { id, type: "message", role: "assistant", model: "mock-model", content: [], usage };
      const [content_block, delta] = name
        ? [
            { type: "tool_use", id: `toolu_${id}`, name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(args) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: say },
          ];
      return [
        { type: "message_start", message },
        { type: "content_block_start", index: 0, content_block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
  codex: {
    path: /\/responses$/,
    // The terminal client also asks for a title.
    isTurn: ({ text }) => !text?.format,
    events({ say, shell, patch, tool, input }, id) {
      const call = (name, args, more) => ({
        type: "function_call",
        call_id: id,
        name,
        arguments: JSON.stringify(args),
        ...more,
      });
      const command = patch ? `apply_patch <<'EOF'\n${patch}\nEOF` : shell;
      const item = (command && call("exec_command", { cmd: command, yield_time_ms: 30_000 })) ||
        (tool && call(tool, input, { namespace: "mcp__board" })) || {
          type: "message",
          role: "assistant",
          id,
          content: [{ type: "output_text", text: say }],
        };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id } },
      ];
    },
  },
  gemini: {
    path: /:streamGenerateContent/,
    isTurn: () => true,
    events({ say, shell, write, tool, input }) {
      const call = (name, args) => ({ functionCall: { name, args } });
      const part =
        (shell && call("run_shell_command", { command: shell })) ||
        (write && call("write_file", { file_path: write, content: "text" })) ||
        (tool ? call(`mcp_board_${tool}`, input) : { text: say });
      const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
    },
  },
};

/** A client's turns are a list, or the path of a module whose default export chooses each from the request. */
async function nextTurn(host, request) {
  if (typeof turns[host] === "string") return (await import(turns[host])).default(host, request);
  return turns[host]?.shift();
}

const server = http.createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  const [host, model] = Object.entries(MODELS).find(([, { path }]) => path.test(request.url)) ?? [];
  if (!model) return response.writeHead(404).end();

  const parsed = JSON.parse(body);
  const isTurn = model.isTurn(parsed);
  if (isTurn) requests[host].push(parsed);
  const turn = (isTurn && (await nextTurn(host, parsed))) || { say: "The script has ended." };

  const events = model.events(turn, `r${requests[host].length}`);
  const framed = (event) => `${host === "claude" ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map(framed).join(""));
});

server.listen(port, "127.0.0.1", () => {
  spawn("bash", ["-ec", script], { stdio: ["ignore", "inherit", "inherit"] }).on("exit", (code) => {
    fs.writeFileSync(`${file}.requests`, JSON.stringify(requests));
    process.exit(code ?? 1);
  });
});

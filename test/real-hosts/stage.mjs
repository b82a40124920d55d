// Runs inside the namespace: node stage.mjs <play.json>. It serves the scripted models, runs the play's
// shell script, and writes every request that the clients made to <play.json>.requests.
import { spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";

const file = process.argv[2];
const { script, turns, port } = JSON.parse(fs.readFileSync(file, "utf8"));
const requests = { codex: [], gemini: [] };

const MODELS = {
  codex({ say, shell, patch, tool, input }, id) {
    const call = (name, args, more) => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: JSON.stringify(args),
      ...more,
    });
    const message = { type: "message", role: "assistant", id, content: [{ type: "output_text", text: say }] };
    const command = patch ? `apply_patch <<'EOF'\n${patch}\nEOF` : shell;
    const item = command
      ? call("exec_command", { cmd: command, yield_time_ms: 30_000 })
      : tool
        ? call(tool, input, { namespace: "mcp__board" })
        : message;
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  },
  gemini({ say, shell, write, tool, input }) {
    const call = (name, args) => ({ functionCall: { name, args } });
    const part =
      (shell && call("run_shell_command", { command: shell })) ||
      (write && call("write_file", { file_path: write, content: "text" })) ||
      (tool ? call(`mcp_board_${tool}`, input) : { text: say });
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
  },
};

const server = http.createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  const host = request.url.endsWith("/responses")
    ? "codex"
    : request.url.includes(":streamGenerateContent") && "gemini";
  if (!host) return response.writeHead(404).end();
  const parsed = JSON.parse(body);
  // The terminal client also asks for a title, which is no turn.
  const isTurn = !parsed.text?.format;
  if (isTurn) requests[host].push(parsed);
  const turn = (isTurn && turns[host]?.shift()) || { say: "The script has ended." };
  const events = MODELS[host](turn, `r${requests[host].length}`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
});

server.listen(port, "127.0.0.1", () => {
  spawn("bash", ["-ec", script], { stdio: ["ignore", "inherit", "inherit"] }).on("exit", (code) => {
    fs.writeFileSync(`${file}.requests`, JSON.stringify(requests));
    process.exit(code ?? 1);
  });
});

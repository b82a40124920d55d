import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, inject } from "vitest";
import { BIN, emptyProject, type Project, repositoryWithBoard } from "../support/project";

const PORT = 18080;
const CLAUDE_KEY = "a-key-for-the-scripted-model";
export const CLAUDE = "claude --allowedTools Bash,Write,Monitor,CronCreate,mcp__board -p";
export const CODEX = "codex exec --dangerously-bypass-hook-trust -s workspace-write";
export const GEMINI = "gemini -m gemini-2.5-flash --approval-mode yolo -p";

/**
 * Runs a shell script in which `claude`, `codex` and `gemini` are the real clients, and their model plays `turns`.
 * They get a network with loopback alone, their own process ids, no variables of ours and a throw-away home.
 * Gives, for each client, its requests and what was new in each: the prompt, a tool's result or a hook's words.
 */
export function play(project: Project, script: string, turns: Record<string, object[] | string>, seconds = 150) {
  const home = homeFor(project);
  home.write("play.json", JSON.stringify({ script, turns, port: PORT }));
  const env = {
    HOME: home.path,
    PATH: home.file("bin"),
    SHELL: home.file("bin/bash"),
    TERM: "xterm",
    // The one temporary folder that the sandbox leaves open, since the projects are under the usual one.
    TMPDIR: emptyProject("tmp").path,
    ANTHROPIC_API_KEY: CLAUDE_KEY,
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${PORT}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${PORT}`,
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  };
  const stage = [path.join(import.meta.dirname, "stage.mjs"), home.file("play.json")];
  const isolated = ["-rnpf", "--mount-proc", "--kill-child", "sh", "-c", 'ip link set lo up && node "$@"', "sh"];
  const { status, stdout, stderr } = spawnSync("unshare", [...isolated, ...stage], {
    cwd: project.path,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: seconds * 1000,
    killSignal: "SIGKILL",
  });
  if (status !== 0) throw new Error(`The play failed:\n${stderr.slice(-6000)}\n${stdout.slice(-3000)}`);

  const { claude, codex, gemini } = JSON.parse(home.read("play.json.requests"));
  const heard = (requests, newest) => ({ requests, heard: requests.map((request) => JSON.stringify(newest(request))) });
  return {
    claude: heard(claude, ({ messages }) =>
      messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
    ),
    codex: heard(codex, ({ input }) => input.at(-1)),
    gemini: heard(gemini, ({ contents }) => contents.at(-1)),
  };
}

/** A shell command that starts a client in a terminal, in the background. It types what is written to `~/keys`. */
export function inTerminal(command: string) {
  return `mkfifo ~/keys; script -qfc "stty rows 40 cols 120; ${command}" ~/screen <> ~/keys > /dev/null &`;
}

/** A shell command that types a message into that terminal. Enter comes apart, or the client would take it for a paste. */
export const type = (text: string) => `printf '%s' '${text}' > ~/keys; sleep 1; printf '\\r' > ~/keys`;

export const until = (condition: string) => `until ${condition}; do sleep 0.2; done`;

export const saying = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

export function projectSetUp(...hosts: string[]) {
  const project = repositoryWithBoard();
  expect(project.run(["setup", ...hosts]).exit).toBe(0);
  project.commitAll("Set up the board");
  return project;
}

function homeFor(project: Project) {
  const home = emptyProject("home");
  // A PATH of chosen programs, so that no other copy of a client can be found.
  const bin = home.in("bin");
  const programs =
    "bash sh env unshare ip git cat echo test sleep grep script stty uname dirname basename tr mkdir rm ps pgrep mkfifo touch ls sed which npm bwrap socat";
  for (const name of programs.split(" "))
    fs.symlinkSync(execSync(`PATH="$PATH:/usr/sbin" which ${name}`, { encoding: "utf8" }).trim(), bin.file(name));
  fs.symlinkSync(process.execPath, bin.file("node"));
  fs.symlinkSync(BIN, bin.file("board"));
  for (const name of ["codex", "gemini"]) fs.symlinkSync(path.join(inject("clients"), ".bin", name), bin.file(name));
  fs.symlinkSync(
    path.join(inject("clients"), `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    bin.file("claude"),
  );

  // Codex runs commands in a login shell, where the system's profile replaces PATH.
  home.write(".profile", `PATH='${bin.path}'\n`);
  home.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
  // What a person answers at Claude Code's first start.
  home.write(
    ".claude.json",
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [CLAUDE_KEY.slice(-20)], rejected: [] },
      projects: { [project.path]: { hasTrustDialogAccepted: true } },
    }),
  );
  home.write(".claude/settings.json", JSON.stringify({ enabledMcpjsonServers: ["board"] }));
  home.write(
    ".gemini/settings.json",
    JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    }),
  );
  home.write(
    ".codex/config.toml",
    `check_for_update_on_startup = false
model = "mock-model"
model_provider = "mock"
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
features = { plugins = false, apps = false }
sandbox_workspace_write.exclude_slash_tmp = true
[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:${PORT}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(project.path)}]
trust_level = "trusted"
`,
  );
  return home;
}

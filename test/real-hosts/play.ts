import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { inject } from "vitest";
import { BIN, emptyProject, type Project } from "../support/project";

const PORT = 18080;
export const CODEX = "codex exec --dangerously-bypass-hook-trust -s workspace-write";
export const GEMINI = "gemini -m gemini-2.5-flash --approval-mode yolo -p";

/**
 * Runs a shell script in which `codex` and `gemini` are the real clients, and their model plays `turns`.
 * They get a network with loopback alone, their own process ids, no variables of ours and a throw-away home.
 * Gives, for each client, its requests and what was new in each: the prompt, a tool's result or a hook's words.
 */
export function play(project: Project, script: string, turns: Record<string, object[]>) {
  const home = homeFor(project);
  home.write("play.json", JSON.stringify({ script, turns, port: PORT }));
  const env = {
    HOME: home.path,
    PATH: home.file("bin"),
    SHELL: home.file("bin/bash"),
    TERM: "xterm",
    // The one temporary folder that the sandbox leaves open, since the projects are under the usual one.
    TMPDIR: emptyProject("tmp").path,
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
    timeout: 90_000,
    killSignal: "SIGKILL",
  });
  if (status !== 0) throw new Error(`The play failed:\n${stderr.slice(-6000)}\n${stdout.slice(-3000)}`);
  const { codex, gemini } = JSON.parse(home.read("play.json.requests"));
  const heard = (requests, newest) => ({ requests, heard: requests.map((request) => JSON.stringify(newest(request))) });
  return { codex: heard(codex, ({ input }) => input.at(-1)), gemini: heard(gemini, ({ contents }) => contents.at(-1)) };
}

function homeFor(project: Project) {
  const home = emptyProject("home");
  // A PATH of chosen programs, so that no other copy of a client can be found.
  const bin = home.in("bin");
  const programs =
    "bash sh env unshare ip git cat echo test sleep grep script stty uname dirname basename tr mkdir rm ps pgrep";
  for (const name of programs.split(" "))
    fs.symlinkSync(execSync(`PATH="$PATH:/usr/sbin" which ${name}`, { encoding: "utf8" }).trim(), bin.file(name));
  fs.symlinkSync(process.execPath, bin.file("node"));
  fs.symlinkSync(BIN, bin.file("board"));
  for (const name of ["codex", "gemini"]) fs.symlinkSync(path.join(inject("clients"), name), bin.file(name));
  // Codex runs commands in a login shell, where the system's profile replaces PATH.
  home.write(".profile", `PATH='${bin.path}'\n`);
  home.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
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

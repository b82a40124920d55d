// Runs once after installation, and when the executable is built. The launcher saves a code cache at a command's first
// use, but an agent in a sandbox, or any user of a copy that root installed, cannot write it. So the everyday commands
// are played through here. One that fails, as those of runs do without git, only goes without its cache.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fillSampleBoard, NEWEST } from "./sample-board";

const [PLAIN, GATED, TAKEN] = [NEWEST + 1, NEWEST + 2, NEWEST + 3];

const REVIEW_LOOP = [
  // The first views build the index. That code is seldom needed, so it goes into the cache of a rare call.
  `log --thread reviewer/${NEWEST}`,
  "add Orders --assignee worker --reviewer reviewer",
  "send reviewer Hello",
  `log --thread reviewer/${NEWEST}`,
  "take --by worker",
  `status ${PLAIN} todo`,
  `take ${PLAIN} --by worker`,
  `status ${PLAIN} ready-for-review`,
  `send reviewer Ready --item ${PLAIN} --ask --body Text`,
  "inbox reviewer",
  "status",
  `log ${NEWEST}`,
  "watch reviewer --timeout 0",
  "watch reviewer --timeout 0.1",
  `status ${PLAIN}`,
  `comment ${PLAIN} Text`,
  `edit ${PLAIN} --title Invoices`,
  `send worker Review --item ${PLAIN} --verdict changes-requested --from reviewer --body Text`,
  "send worker Review --item 2 --verdict approved --from reviewer",
  "inbox",
  "--version",
  "comment --help",
];

const CONFIG = { checks: { default: [{ name: "test", run: "exit 0" }] } };

const HOOK_EVENTS = [
  { hook_event_name: "SessionStart", source: "startup" },
  { hook_event_name: "UserPromptSubmit", prompt: "Go on" },
  { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git status" } },
  { hook_event_name: "PreToolUse", tool_name: "Edit", tool_input: { file_path: "totals.txt" } },
  { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "git status" } },
  { hook_event_name: "Stop" },
];

const CLIENT = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "worker", version: "1" } };
const MCP_REQUESTS = [
  { id: 1, method: "initialize", params: CLIENT },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
];

// An install from git brings along the cache of the clone that it was built in, which no longer fits.
fs.rmSync(`${__dirname}/cache`, { recursive: true, force: true });

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "board-cache-")));
try {
  for (const format of [["--json"], []]) play(fs.mkdtempSync(`${scratch}/`), format);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

function play(project: string, format: string[]): void {
  const env = environmentFor(project);
  const run = (program: string, args: string[], input?: string): void =>
    void spawnSync(program, args, {
      cwd: project,
      env,
      input,
      stdio: ["pipe", "ignore", "ignore"],
      timeout: 30_000,
      windowsHide: true,
    });
  const launch = (args: string[], input?: string): void =>
    run(process.execPath, [`${__dirname}/launch.js`, ...args], input);
  const board = (command: string): void => launch([...command.split(" "), ...format]);
  const commit = (file: string, text: string): void => {
    fs.writeFileSync(path.join(project, file), text);
    run("git", ["add", "--all"]);
    run("git", ["commit", "--message", file]);
  };

  // Hooks and the MCP server have one format.
  const hooks = (): void => {
    for (const event of format.length > 0 ? HOOK_EVENTS : []) {
      if (event.hook_event_name === "PostToolUse") board("send worker News --from reviewer");
      launch(["hook", "claude"], JSON.stringify({ session_id: "warm-up", cwd: project, ...event }));
    }
  };

  run("git", ["init", "--initial-branch=main"]);
  board("init");
  fillSampleBoard(`${project}/.warlock/board`);
  REVIEW_LOOP.forEach(board);
  hooks();
  board(`close ${PLAIN} Dropped`);

  commit("board.config.json", JSON.stringify(CONFIG));
  run("git", ["switch", "--create", "task"]);
  ["add Totals --assignee worker --reviewer reviewer", `run start ${GATED} --flow change`, `run next ${GATED}`].forEach(
    board,
  );

  hooks();
  if (format.length > 0) {
    launch(["mcp"], MCP_REQUESTS.map((request) => `${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`).join(""));
  }

  commit("totals.txt", "Text");
  board(`submit ${GATED} Done`);
  ["add Fees --flow change", `take ${TAKEN} --by other`].forEach(board);
  // This only lets the check end. The code for waiting would slow the cache of a plain `status <id>`.
  delete env.WARLOCK_WARMING_CACHE;
  board(`status ${GATED} --until ready-for-review --timeout 10`);
}

/** The installer's own board, repository, git hooks and signing key must stay out of this. */
function environmentFor(project: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(WARLOCK_|GIT_|CLAUDE|XDG_)/.test(name));
  const committer = ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "board"],
    [`GIT_${role}_EMAIL`, "board@example.invalid"],
  ]);
  return {
    ...Object.fromEntries([...inherited, ...committer]),
    HOME: scratch,
    GIT_CONFIG_NOSYSTEM: "1",
    WARLOCK_BOARD_ROOT: project,
    WARLOCK_AGENT: "worker",
    // Calls that share a cache, such as a plain `send` and a verdict, each add their code to it.
    WARLOCK_WARMING_CACHE: "1",
  };
}

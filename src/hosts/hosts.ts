/** The moments of a session at which a host calls `board hook`. */
export type Moment = "start" | "prompt" | "tool" | "stop" | "subagent" | "end";

/** All that differs between agent hosts. The policy that uses it is written once, in `hook/` and `setup/`. */
export interface Host {
  name: string;
  title: string;
  events: Partial<Record<Moment, string>>;
  shellTools: string[];
  editTools: string[];
  /** Hosts parse replies strictly, so none carries another host's keys. */
  reply: {
    context(text: string, event: string): object;
    deny(reason: string, event: string): object;
    keepGoing(reason: string): object;
  };
  /** How an idle session starts a turn: by a background hook's exit code, or by a command. */
  wake?: "exit-code" | ((session: string, text: string) => [string, ...string[]]);
  /** Its programs, if its own hooks may have its shell's marker too: then one that its agent starts looks like the person's. */
  ambiguousClients?: string[];
  hooks: {
    file: string;
    /** Keys that the file needs beside `hooks`. */
    header?: Record<string, unknown>;
    /** Handlers stand directly in an event's list, and not in groups. */
    flat?: true;
    timeoutUnitsPerSecond: number;
    /** Ends the command with exit 0 when `board` is not installed, in each shell that the host uses. */
    orCarryOn: string;
    handlerKeys?: Partial<Record<Moment, object>>;
  };
  mcp: { file: string; keys?: object };
  /** A host that reads a file of its own, and not AGENTS.md. */
  imports?: { file: string; line: string };
  /** A file that, if it exists, the host reads instead of AGENTS.md. */
  override?: string;
  approval: string;
  openSandbox(quotedFolder: string): string;
}

const EVENTS = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  tool: "PreToolUse",
  stop: "Stop",
  subagent: "SubagentStop",
};

const REPLY: Host["reply"] = {
  context: (additionalContext, hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext } }),
  deny: (permissionDecisionReason, hookEventName) => ({
    hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason },
  }),
  keepGoing: (reason) => ({ decision: "block", reason }),
};

export const HOSTS: Host[] = [
  {
    name: "claude",
    title: "Claude Code",
    events: EVENTS,
    shellTools: ["Bash", "PowerShell"],
    editTools: ["Edit", "Write", "NotebookEdit"],
    ambiguousClients: ["claude"],
    reply: REPLY,
    wake: "exit-code",
    hooks: { file: ".claude/settings.json", timeoutUnitsPerSecond: 1, orCarryOn: " || exit 0" },
    mcp: { file: ".mcp.json" },
    imports: { file: "CLAUDE.md", line: "@AGENTS.md" },
    approval: "trust the folder, and approve the MCP server `board` when asked",
    openSandbox: (folder) => `add ${folder} to sandbox.filesystem.allowWrite in .claude/settings.local.json`,
  },
  {
    name: "codex",
    title: "Codex",
    events: { ...EVENTS, end: "SessionEnd" },
    shellTools: ["Bash"],
    editTools: ["apply_patch"],
    reply: REPLY,
    wake: (session, text) => ["codex", "queue", "--thread", session, "--message", text],
    hooks: {
      file: ".codex/hooks.json",
      timeoutUnitsPerSecond: 1,
      orCarryOn: " || exit 0",
      // The most that Codex allows there without a warning.
      handlerKeys: { end: { timeout: 3 } },
    },
    // Codex starts a server with hardly any variables.
    mcp: { file: ".codex/config.toml", keys: { env_vars: ["WARLOCK_AGENT", "WARLOCK_BOARD_ROOT", "WARLOCK_BATCH"] } },
    override: "AGENTS.override.md",
    approval: "trust the project, and approve each hook in /hooks; until then Codex skips them without a word",
    openSandbox: (folder) => `add ${folder} to sandbox_workspace_write.writable_roots, or give it to --add-dir`,
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    events: { start: "SessionStart", prompt: "BeforeAgent", tool: "BeforeTool", stop: "AfterAgent" },
    shellTools: ["run_shell_command"],
    editTools: ["write_file", "replace"],
    reply: { ...REPLY, deny: (reason) => ({ decision: "deny", reason }) },
    // Gemini takes a shell's exit 127 for a denial, and on Windows its shell is PowerShell.
    hooks: { file: ".gemini/settings.json", timeoutUnitsPerSecond: 1000, orCarryOn: "; exit 0" },
    mcp: { file: ".gemini/settings.json" },
    imports: { file: "GEMINI.md", line: "@./AGENTS.md" },
    approval: "trust the folder, accept its notice of new hooks, and allow `board` and its tools when asked",
    openSandbox: (folder) => `add ${folder} to tools.sandboxAllowedPaths in its settings`,
  },
  {
    name: "cursor",
    title: "Cursor",
    events: {
      start: "sessionStart",
      prompt: "beforeSubmitPrompt",
      tool: "preToolUse",
      stop: "stop",
      subagent: "subagentStop",
    },
    shellTools: ["Shell"],
    editTools: ["Write", "Delete"],
    ambiguousClients: ["agent", "cursor-agent"],
    reply: {
      // A prompt's reply has no field that reaches the model.
      context: (text, event) =>
        event === "sessionStart" ? { additional_context: text } : { continue: true, user_message: text },
      deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
      keepGoing: (reason) => ({ followup_message: reason }),
    },
    hooks: {
      file: ".cursor/hooks.json",
      header: { version: 1 },
      flat: true,
      timeoutUnitsPerSecond: 1,
      orCarryOn: " || exit 0",
      // Cursor's limit counts over the whole conversation; ours counts since the last progress.
      handlerKeys: { stop: { loop_limit: null } },
    },
    mcp: { file: ".cursor/mcp.json", keys: { type: "stdio" } },
    approval: "trust the workspace, and switch on the MCP server `board` in its settings",
    openSandbox: (folder) => `add ${folder} to additionalReadwritePaths in .cursor/sandbox.json`,
  },
];

export const HOST_NAMES: string[] = HOSTS.map(({ name }) => name);

/** How long a waiter stays ready to wake an idle agent. */
export const WAITER_SECONDS = 3600;

export function findHost(name: string | undefined): Host | undefined {
  return HOSTS.find((host) => host.name === name);
}

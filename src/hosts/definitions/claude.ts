import { ALWAYS_EXIT_0, asList, asPayload, asText, COMMON_EVENTS, COMMON_REPLY, readCommonFacts } from "./common";
import type { Host, Payload } from "./host";

const SCHEDULING_TOOLS = ["CronCreate", "ScheduleWakeup"];

export const CLAUDE: Host = {
  name: "claude",
  title: "Claude Code",
  // Not CLAUDECODE, which a person's terminal in an IDE has too.
  shellVariables: ["CLAUDE_CODE_CHILD_SESSION"],
  hooksHaveShellVariables: true,
  promptCommands: ["claude"],

  events: COMMON_EVENTS,
  shellTools: ["Bash", "PowerShell", "Monitor"],
  editTools: ["Edit", "Write", "NotebookEdit"],
  read(payload) {
    const facts = readCommonFacts(payload);
    // Version 2.1.358 gives a scheduled prompt no `source`, so it can be known only by its text.
    const scheduled = SCHEDULING_TOOLS.includes(facts.tool) ? [facts.toolInput] : asList(payload.session_crons);
    return {
      ...facts,
      isAutomatic: (payload.source ?? "user") !== "user",
      scheduledPrompts: scheduled.flatMap((entry) => asText(asPayload(entry).prompt) ?? []),
      awaitsSubagent: asList(payload.background_tasks).map(asPayload).some(isSubagentAtWork),
    };
  },
  // Cursor and GitHub Copilot also run the hooks in .claude/settings.json. Only Copilot's events have a timestamp.
  isAnotherHost: (
    { cursor_version, timestamp },
    { CURSOR_PROJECT_DIR, COPILOT_PROJECT_DIR, COPILOT_CLI, CLAUDECODE },
  ) =>
    Boolean(cursor_version || CURSOR_PROJECT_DIR || COPILOT_PROJECT_DIR || (timestamp && (COPILOT_CLI || !CLAUDECODE))),
  isHeadless: (_, { CLAUDE_CODE_SESSION_ATTENDED, CLAUDE_CODE_ENTRYPOINT = "" }) =>
    CLAUDE_CODE_SESSION_ATTENDED === "0" || CLAUDE_CODE_ENTRYPOINT.startsWith("sdk"),
  reply: COMMON_REPLY,
  wake: "exit-code",

  hooks: { file: ".claude/settings.json", timeoutUnitsPerSecond: 1, lineEnding: ALWAYS_EXIT_0 },
  mcp: { file: ".mcp.json", otherClients: /copilot|visual studio code/i },
  imports: { file: "CLAUDE.md", line: "@AGENTS.md" },

  approval: "trust the folder, and approve the MCP server `board` when asked",
  openSandbox: (folder) => `add ${folder} to sandbox.filesystem.allowWrite in .claude/settings.local.json`,
  secondSession: "WARLOCK_AGENT=second claude",
};

function isSubagentAtWork({ type, status = "running" }: Payload): boolean {
  return /agent|teammate|workflow/.test(String(type)) && (status === "running" || status === "pending");
}

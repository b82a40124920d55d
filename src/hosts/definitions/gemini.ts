import { ALWAYS_EXIT_0, asText, COMMON_REPLY, readCommonFacts } from "./common";
import type { Host } from "./host";

/**
 * Gemini shows a hook's stderr to the user, which without `board` would be "command not found" at every tool call.
 * A POSIX shell reads this as `2>/dev/null`, and PowerShell as `2>$null`.
 */
// biome-ignore lint/suspicious/noTemplateCurlyInString: this is shell syntax
const DROP_STDERR = " 2>${unset-/dev/null}";

export const GEMINI: Host = {
  name: "gemini",
  title: "Gemini CLI",
  shellVariables: ["GEMINI_CLI"],

  events: {
    start: "SessionStart",
    prompt: "BeforeAgent",
    beforeTool: "BeforeTool",
    afterTool: "AfterTool",
    stop: "AfterAgent",
  },
  shellTools: ["run_shell_command"],
  editTools: ["write_file", "replace"],
  read(payload) {
    const facts = readCommonFacts(payload);
    return {
      ...facts,
      // Under `gemini -p`, the start hook's text stands in front of the prompt.
      prompt: facts.prompt.replace(/^\s*<hook_context>.*?<\/hook_context>/s, ""),
      toolFolder: asText(facts.toolInput.dir_path),
      lastMessage: asText(payload.prompt_response) ?? "",
    };
  },
  reply: { ...COMMON_REPLY, deny: (reason) => ({ decision: "deny", reason }) },

  // Gemini would take the exit code of a missing `board` for a denial.
  hooks: { file: ".gemini/settings.json", timeoutUnitsPerSecond: 1000, lineEnding: DROP_STDERR + ALWAYS_EXIT_0 },
  mcp: { file: ".gemini/settings.json" },
  imports: { file: "GEMINI.md", line: "@./AGENTS.md" },

  approval: "trust the folder, accept its notice of new hooks, and allow `board` and its tools when asked",
  openSandbox: (folder) => `add ${folder} to tools.sandboxAllowedPaths in its settings`,
  secondSession: "WARLOCK_AGENT=second gemini",
};

import { asList, asText, readCommonFacts } from "./common";
import type { Host } from "./host";

export const CURSOR: Host = {
  name: "cursor",
  title: "Cursor",
  shellVariables: ["CURSOR_AGENT", "CURSOR_SANDBOX"],
  hooksHaveShellVariables: true,
  promptCommands: ["agent", "cursor-agent"],

  events: {
    start: "sessionStart",
    prompt: "beforeSubmitPrompt",
    beforeTool: "preToolUse",
    afterTool: "postToolUse",
    stop: "stop",
    subagent: "subagentStop",
  },
  shellTools: ["Shell"],
  editTools: ["Write", "Delete"],
  read(payload) {
    const facts = readCommonFacts(payload);
    return {
      ...facts,
      session: asText(payload.conversation_id) ?? facts.session,
      folder: facts.folder ?? asText(asList(payload.workspace_roots)[0]),
      toolFolder: asText(facts.toolInput.working_directory) ?? asText(facts.toolInput.cwd),
      wasInterrupted: (payload.status ?? "completed") !== "completed",
      subagent: asText(payload.subagent_type),
    };
  },
  reply: {
    context: (text, event) => ({
      ...(event === "beforeSubmitPrompt" && { continue: true, user_message: text }),
      additional_context: text,
    }),
    deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
    keepGoing: (reason) => ({ followup_message: reason }),
  },

  hooks: {
    file: ".cursor/hooks.json",
    header: { version: 1 },
    flat: true,
    timeoutUnitsPerSecond: 1,
    // Cursor appends the event to the line as a here-document, which only the line's last command gets.
    // It carries on by itself when `board` is missing.
    lineEnding: "",
    // Cursor's limit counts over the whole conversation; ours counts since the last progress.
    handlerKeys: { stop: { loop_limit: null } },
  },
  mcp: { file: ".cursor/mcp.json", keys: { type: "stdio" } },

  approval: "trust the workspace, and switch on the MCP server `board` in its settings",
  openSandbox: (folder) => `add ${folder} to additionalReadwritePaths in .cursor/sandbox.json`,
  secondSession: "WARLOCK_AGENT=second agent",
};

import type { EventFacts, Host, Payload } from "./host";

// Claude Code's hook format, which the other hosts follow but for what their own definitions say.

export const COMMON_EVENTS = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  beforeTool: "PreToolUse",
  afterTool: "PostToolUse",
  stop: "Stop",
  subagent: "SubagentStop",
};

export const COMMON_REPLY: Host["reply"] = {
  context: (additionalContext, hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext } }),
  deny: (permissionDecisionReason, hookEventName) => ({
    hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason },
  }),
  keepGoing: (reason) => ({ decision: "block", reason }),
};

/** Lets the host carry on where `board` is not installed. Not `|| exit 0`, which PowerShell 5.1 cannot parse. */
export const ALWAYS_EXIT_0 = "; exit 0";

/** Reads without zod, which would take longer to load than the rest of the hook takes to run. */
export function readCommonFacts(payload: Payload): EventFacts {
  const toolInput = asPayload(payload.tool_input);
  const file = asText(toolInput.file_path) ?? asText(toolInput.notebook_path) ?? asText(toolInput.path);
  return {
    session: asText(payload.session_id) ?? "",
    folder: asText(payload.cwd),
    transcript: asText(payload.transcript_path),
    prompt: asText(payload.prompt) ?? "",
    isAutomatic: false,
    scheduledPrompts: [],
    tool: asText(payload.tool_name) ?? "",
    toolInput,
    toolFolder: undefined,
    editedFiles: file ? [file] : [],
    lastMessage: asText(payload.last_assistant_message) ?? "",
    wasInterrupted: false,
    awaitsSubagent: false,
    subagent: asText(payload.agent_id),
    subagentTranscript: asText(payload.agent_transcript_path),
  };
}

export function asPayload(value: unknown): Payload {
  return typeof value === "object" && value !== null ? (value as Payload) : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

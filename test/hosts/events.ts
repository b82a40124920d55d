import { execSync } from "node:child_process";
import fs from "node:fs";
import { expect } from "vitest";
import { emptyProject, type Project } from "../support/project";

// Each host's events as its documentation gives them. They are written out here, apart from the product's table.

const CLAUDE = {
  common: (cwd) => ({ session_id: "s1", transcript_path: "/h/t.jsonl", cwd }),
  start: () => ({ hook_event_name: "SessionStart", source: "compact" }),
  prompt: (prompt) => ({ hook_event_name: "UserPromptSubmit", prompt }),
  shell: (command) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } }),
  edit: (file_path) => ({ hook_event_name: "PreToolUse", tool_name: "Write", tool_input: { file_path, content: "" } }),
  ran: (command = "ls") => ({ hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command } }),
  stop: (said = "Done.") => ({ hook_event_name: "Stop", stop_hook_active: false, last_assistant_message: said }),
  subagent: (path) => ({ hook_event_name: "SubagentStop", agent_id: "a1", agent_transcript_path: path }),
};

const EVENTS = {
  claude: CLAUDE,
  codex: {
    ...CLAUDE,
    end: () => ({ hook_event_name: "SessionEnd", reason: "other" }),
    edit: (file) => ({
      hook_event_name: "PreToolUse",
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\n*** Add File: ${file}\n+text\n*** End Patch\n` },
    }),
  },
  gemini: {
    ...CLAUDE,
    prompt: (prompt) => ({ hook_event_name: "BeforeAgent", prompt }),
    shell: (command) => ({ hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input: { command } }),
    edit: (file_path) => ({ hook_event_name: "BeforeTool", tool_name: "write_file", tool_input: { file_path } }),
    ran: (command = "ls") => ({
      hook_event_name: "AfterTool",
      tool_name: "run_shell_command",
      tool_input: { command },
    }),
    stop: (said = "Done.") => ({ hook_event_name: "AfterAgent", prompt: "Go", prompt_response: said }),
  },
  cursor: {
    common: (cwd) => ({ conversation_id: "s1", cursor_version: "3.23.0", workspace_roots: [cwd] }),
    start: () => ({ hook_event_name: "sessionStart" }),
    prompt: (prompt) => ({ hook_event_name: "beforeSubmitPrompt", prompt }),
    shell: (command) => ({ hook_event_name: "preToolUse", tool_name: "Shell", tool_input: { command } }),
    edit: (file_path) => ({ hook_event_name: "preToolUse", tool_name: "Write", tool_input: { file_path } }),
    ran: (command = "ls") => ({ hook_event_name: "postToolUse", tool_name: "Shell", tool_input: { command } }),
    stop: () => ({ hook_event_name: "stop", status: "completed", loop_count: 0 }),
    subagent: () => ({ hook_event_name: "subagentStop", subagent_type: "explore", status: "completed" }),
  },
};

export function eventOf(project: Project, host: string, moment: string, value?: string, extra = {}) {
  return JSON.stringify({ ...EVENTS[host].common(project.path), ...EVENTS[host][moment](value), ...extra });
}

/** A session of `agent` in a host. Each call sends one event to the real hook, and gives its reply, if any. */
export function session(project: Project, agent: string, host = "claude", env = {}) {
  return (moment: string, value?: string, extra = {}) => {
    const input = eventOf(project, host, moment, value, extra);
    // A PATH with no programs but git's, so that no test can reach an agent client of this machine.
    const settings = { input, env: { PATH: pathOfGitAlone(), ...env } };
    const { exit, stdout, stderr } = project.run(["hook", host, "--as", agent], settings);
    expect({ exit, stderr, log: project.exists(LOG) && project.read(LOG) }).toEqual({
      exit: 0,
      stderr: "",
      log: false,
    });
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
}

export const LOG = ".warlock/board/.local/hook-errors.log";

export function pathOfGitAlone() {
  const folder = emptyProject("bin");
  fs.symlinkSync(GIT, folder.file("git"));
  return folder.path;
}

const GIT = execSync("command -v git", { encoding: "utf8" }).trim();

export const contextOf = (answer) => answer?.hookSpecificOutput?.additionalContext ?? answer?.additional_context;

export const saying = (words: RegExp) => expect.stringMatching(words);

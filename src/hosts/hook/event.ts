import path from "node:path";
import type { Host, Moment } from "../hosts";

/** Starts all that a hook says, so that it is known for ours when a host hands it back as a prompt. */
export const OUR_MARK = "[board]";

/** A host's event, in our terms. */
export interface HookEvent {
  moment: Moment;
  /** The host's own name for it. */
  name: string;
  session: string;
  cwd: string;
  prompt: string;
  /** The command line that a shell tool is about to run. */
  command: string | undefined;
  /** What an edit tool is about to change, as absolute paths. */
  files: string[];
  lastMessage: string;
  /** The turn was cut short, by the person or by an error. */
  interrupted: boolean;
  awaitsSubagent: boolean;
  /** Set when the event is a subagent's own. */
  subagent: string | undefined;
  subagentTranscript: string | undefined;
}

type Fields = Record<string, unknown>;

/** `undefined` for an event that is none of our business. Read without zod, which takes longer to load than the rest. */
export function parseEvent(host: Host, json: string): HookEvent | undefined {
  const payload = fieldsOf(JSON.parse(json));
  const name = text(payload.hook_event_name);
  if (name === undefined) throw new Error("The event has no hook_event_name.");
  // Cursor also runs Claude Code's hooks, but it is another agent and has hooks of its own.
  if (payload.cursor_version !== undefined && host.name !== "cursor") return undefined;
  const moment = (Object.keys(host.events) as Moment[]).find((key) => host.events[key] === name);
  if (!moment) return undefined;
  const input = fieldsOf(payload.tool_input);
  const tool = text(payload.tool_name) ?? "";
  const cwd = path.resolve(
    text(payload.cwd) ?? text(listOf(payload.workspace_roots)[0]) ?? ".",
    text(input.dir_path) ?? text(input.workdir) ?? text(input.working_directory) ?? ".",
  );
  return {
    moment,
    name,
    session: text(payload.conversation_id) ?? text(payload.session_id) ?? "",
    cwd,
    prompt: text(payload.prompt) ?? "",
    command: host.shellTools.includes(tool) ? text(input.command) : undefined,
    files: host.editTools.includes(tool) ? editedFiles(input).map((file) => path.resolve(cwd, file)) : [],
    lastMessage: text(payload.last_assistant_message) ?? text(payload.prompt_response) ?? "",
    interrupted: (payload.status ?? "completed") !== "completed",
    awaitsSubagent: listOf(payload.background_tasks).map(fieldsOf).some(isSubagentAtWork),
    subagent: text(payload.agent_id) ?? text(payload.subagent_type),
    subagentTranscript: text(payload.agent_transcript_path),
  };
}

/** The files that a patch in Codex's format touches. */
export function patchedFiles(patch: string): string[] {
  const heads = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return Array.from(heads, ([, file = ""]) => file.trim());
}

function editedFiles(input: Fields): string[] {
  const file = text(input.file_path) ?? text(input.notebook_path) ?? text(input.path);
  return file ? [file] : patchedFiles(text(input.command) ?? "");
}

function isSubagentAtWork({ type, status = "running" }: Fields): boolean {
  return /agent|teammate|workflow/.test(String(type)) && (status === "running" || status === "pending");
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

import fs from "node:fs";
import { bestEffort } from "../../store/disk/disk";
import { readUpTo } from "../../store/disk/text";
import { ALWAYS_EXIT_0, asText, COMMON_EVENTS, COMMON_REPLY, readCommonFacts } from "./common";
import type { Host } from "./host";

export const CODEX: Host = {
  name: "codex",
  title: "Codex",
  shellVariables: ["CODEX_CI", "CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  promptCommands: ["codex queue"],

  events: { ...COMMON_EVENTS, end: "SessionEnd" },
  shellTools: ["Bash"],
  editTools: ["apply_patch"],
  read(payload) {
    const facts = readCommonFacts(payload);
    const { workdir, command } = facts.toolInput;
    return { ...facts, toolFolder: asText(workdir), editedFiles: patchedFiles(asText(command) ?? "") };
  },
  // Neither the event nor the environment tells `codex exec` from a terminal, but the transcript's first line does.
  isHeadless: ({ transcript }) => transcript !== undefined && startOf(transcript).includes('"source":"exec"'),
  reply: COMMON_REPLY,
  wake: (session, text) => `codex queue --thread ${session} --message "${text}"`,

  hooks: {
    file: ".codex/hooks.json",
    timeoutUnitsPerSecond: 1,
    lineEnding: ALWAYS_EXIT_0,
    // The most that Codex allows there without a warning.
    handlerKeys: { end: { timeout: 3 } },
  },
  // Codex passes a server only the variables that are named here.
  mcp: {
    file: ".codex/config.toml",
    keys: { env_vars: ["WARLOCK_AGENT", "WARLOCK_BOARD_ROOT", "WARLOCK_BATCH", "WARLOCK_ITEM", "WARLOCK_WORK_GATES"] },
  },
  override: "AGENTS.override.md",

  approval: "trust the project, and approve each hook in /hooks; until then Codex skips them without a word",
  openSandbox: (folder) => `add ${folder} to sandbox_workspace_write.writable_roots, or give it to --add-dir`,
  // Terminal sessions otherwise share one server, and with it the first session's variables.
  secondSession: "WARLOCK_AGENT=second codex --no-daemon",
};

/** The files that a patch in Codex's format touches. */
export function patchedFiles(patch: string): string[] {
  const heads = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return Array.from(heads, ([, file = ""]) => file.trim());
}

function startOf(transcript: string): string {
  const file = bestEffort(() => fs.openSync(transcript, "r"));
  if (file === undefined) return "";
  try {
    return readUpTo(file, 8192, true).toString().split("\n", 1).join();
  } finally {
    fs.closeSync(file);
  }
}

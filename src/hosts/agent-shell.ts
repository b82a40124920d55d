/** Variables that agent hosts set for their shell commands. Not CLAUDECODE, which a person's IDE terminal has too. */
export const HOST_MARKERS = {
  claude: ["CLAUDE_CODE_CHILD_SESSION"],
  codex: ["CODEX_CI", "CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  gemini: ["GEMINI_CLI"],
  cursor: ["CURSOR_AGENT", "CURSOR_SANDBOX"],
  opencode: ["OPENCODE"],
} as const;

/** The first marker that is set. */
export function hostMarkerIn(environment: Record<string, string | undefined>): string | undefined {
  return Object.values(HOST_MARKERS)
    .flat()
    .find((name) => environment[name]);
}

import { expect, test } from "vitest";
import { agentOfServer } from "../../src/hosts/agent";

test("an MCP server acts for --as, else WARLOCK_AGENT, else --host, else the client's host", () => {
  const names = [{ as: "a", fromEnvironment: "b" }, { fromEnvironment: "b", host: "claude" }, { host: "claude" }, {}];
  expect(names.map((given) => agentOfServer(given, "codex-mcp-client"))).toEqual(["a", "b", "claude", "codex"]);
});

test("GitHub Copilot does not get Claude's name from .mcp.json", () => {
  const client = "github-copilot-developer";
  for (const as of [undefined, "reviewer"])
    expect(() => agentOfServer({ as, host: "claude" }, client)).toThrow(/no agent name/);
  expect(agentOfServer({ host: "claude", fromEnvironment: "copilot" }, client)).toBe("copilot");
});

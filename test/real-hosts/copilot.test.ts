import path from "node:path";
import { expect, inject, test } from "vitest";
import { send } from "../support/items";
import { play, projectSetUp } from "./play";

/** Without an account, and with the scripted model that serves Claude Code. */
const SETTINGS = [
  "COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_ALLOW_ALL=true COPILOT_MODEL=claude-sonnet-4.5",
  "COPILOT_PROVIDER_TYPE=anthropic COPILOT_PROVIDER_BASE_URL=$ANTHROPIC_BASE_URL COPILOT_PROVIDER_API_KEY=none",
].join(" ");

test("GitHub Copilot runs Claude Code's hooks and MCP server, and neither takes it for Claude", () => {
  const project = projectSetUp("claude");
  send(project, { to: "claude", subject: "Secret" });
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "touch ran-claude-hooks" }] }] };
  project.write(".claude/settings.local.json", JSON.stringify({ hooks }));

  const copilot = path.join(inject("clients"), `@github/copilot-linux-${process.arch}/copilot`);
  const { claude: model } = play(project, `${SETTINGS} ${copilot} -p Go`, {
    claude: [{ builtIn: "board-inbox", input: {} }, { say: "Done." }],
  });

  expect(project.exists("ran-claude-hooks")).toBe(true);
  expect(model.heard).toEqual([expect.any(String), expect.stringMatching(/no agent name/)]);
  expect(JSON.stringify(model.requests)).not.toMatch(/\[board\]|Secret/);
});

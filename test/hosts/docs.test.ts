import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect } from "../mcp/client";
import { followGuide } from "../support/guide";
import { emptyProject, ROOT } from "../support/project";

test("the page on hosts sets up Claude Code and Codex, and leaves nothing of the others", () => {
  const project = emptyProject();
  followGuide(project, "docs/hosts.md");
  expect([".claude", ".codex", ".gemini", ".cursor"].filter((folder) => project.exists(folder))).toEqual([
    ".claude",
    ".codex",
  ]);
});

test("the page on hooks keeps an agent going", () => {
  expect(followGuide(emptyProject(), "docs/hooks.md")).toContain('{"decision":"block"');
});

test("the unattended reviewer of the manual gives its verdict", () => {
  const project = emptyProject();
  followGuide(project, "docs/unattended-reviewer.md");
  expect(project.json(["status", "1"]).item.history.at(-1)).toMatchObject({ to: "approved", by: "reviewer" });
});

test("the page on MCP lists the tools that the server has", async () => {
  const { client } = await connect(emptyProject(), []);
  const rows = fs.readFileSync(path.join(ROOT, "docs/mcp.md"), "utf8").matchAll(/^\| `(\w+)` +\|/gm);
  expect(Array.from(rows, ([, name]) => name)).toEqual((await client.listTools()).tools.map(({ name }) => name));
});

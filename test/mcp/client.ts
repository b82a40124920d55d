import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { BIN, type Project } from "../support/project";

/** The official client on a real `board mcp`. `call` gives the envelope, with `isError` beside its keys. */
export async function connect(project: Project, args: string[], { env = {}, name = "test", options = {} } = {}) {
  const client = new Client({ name, version: "1" }, options);
  const server = { command: process.execPath, args: [BIN, "mcp", ...args], cwd: project.path };
  await client.connect(new StdioClientTransport({ ...server, env: { ...process.env, ...env } }));
  onTestFinished(() => client.close());
  const call = async (tool: string, input = {}, settings = {}) => {
    const {
      content,
      structuredContent,
      isError = false,
    } = await client.callTool({ name: tool, arguments: input }, settings);
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return { isError, ...structuredContent };
  };
  return { client, call };
}

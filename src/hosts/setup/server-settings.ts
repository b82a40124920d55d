import { parse, stringify, TomlError } from "smol-toml";
import { asList } from "../definitions/common";
import type { Host } from "../definitions/host";
import type { JsonText } from "./json-text";
import { TOML, withBlock } from "./marked-block";
import { LeftAlone } from "./user-file";

const ENTRY = ["mcpServers", "board"];
const NAME_TAKEN = 'has an MCP server named "board" that setup did not add: rename or remove it';

interface Server {
  command: string;
  args: string[];
  /** Codex's list of the variables that it passes to the server. */
  env_vars?: string[];
}

export function serverEntry(host: Host, agent: string | undefined): Server {
  return { ...host.mcp.keys, command: "board", args: ["mcp", "--host", host.name, ...(agent ? ["--as", agent] : [])] };
}

/** Keys that the user added to our entry stay. */
export function addServer(settings: JsonText, server: Server): void {
  const existing = settings.get(ENTRY);
  if (existing === undefined) settings.add(ENTRY, server);
  else if (!isOurs(existing)) throw new LeftAlone(NAME_TAKEN);
  // Also when they are the same, since an earlier release laid the list out in a way that Prettier rejects.
  else settings.replace([...ENTRY, "args"], server.args);
}

export function removeServer(settings: JsonText): void {
  if (!isOurs(settings.get(ENTRY))) return;
  settings.remove(ENTRY);
  settings.removeIfEmpty(ENTRY.slice(0, 1));
}

/** TOML has comments, so there our entry is a marked block, and the user's text is never rewritten. */
export function withTomlServer(text: string, server: Server | undefined): string {
  const withoutBlock = withBlock(text, TOML, undefined);
  const hasBlock = withoutBlock !== text;
  if (!server && !hasBlock) return text;

  const { existing, rest } = readToml(text, "is not valid TOML");
  if (server && existing && !hasBlock) throw new LeftAlone(NAME_TAKEN);

  const board = server && (isOurs(existing) ? updated(existing, server) : server);
  if (board && stringify({ board }) === stringify({ board: existing })) return text;

  const edited = board ? withBlock(text, TOML, stringify({ mcp_servers: { board } }).trim()) : withoutBlock;
  if (readToml(edited, "would not be valid TOML after the change").rest === rest) return edited;
  throw new LeftAlone(`has settings of yours inside or just below the block "${TOML[0]}": move them above it`);
}

/** Keeps the keys and the variables that the user added. */
function updated(existing: Server, { args, env_vars = [] }: Server): Server {
  return { ...existing, args, env_vars: [...new Set([...(asList(existing.env_vars) as string[]), ...env_vars])] };
}

/** Our entry, and all the other settings in a form that can be compared. */
function readToml(text: string, fault: string): { existing: unknown; rest: string } {
  try {
    const { mcp_servers = {}, ...settings } = parse(text, { integersAsBigInt: "asNeeded" });
    const { board, ...servers } = mcp_servers as Record<string, unknown>;
    return { existing: board, rest: stringify({ settings, servers }) };
  } catch (error) {
    throw error instanceof TomlError ? new LeftAlone(`${fault} (line ${error.line})`) : error;
  }
}

function isOurs(entry: unknown): entry is Server {
  const { command, args } = (entry ?? {}) as Partial<Server>;
  return command === "board" && Array.isArray(args) && args[0] === "mcp";
}

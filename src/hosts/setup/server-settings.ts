import { parse, stringify, TomlError } from "smol-toml";
import type { Host } from "../hosts";
import type { JsonText } from "./json-text";
import { TOML, withBlock } from "./marked-block";
import { LeftAlone } from "./user-file";

const ENTRY = ["mcpServers", "board"];
const NAME_TAKEN = 'has an MCP server named "board" that setup did not add: rename or remove it';

interface Server {
  command: string;
  args: string[];
}

export function serverEntry(host: Host, agent: string | undefined): Server {
  return { ...host.mcp.keys, command: "board", args: ["mcp", ...(agent ? ["--as", agent] : ["--host", host.name])] };
}

/** Keys that the user added to our entry stay. */
export function addServer(settings: JsonText, server: Server): void {
  const existing = settings.get(ENTRY);
  if (existing === undefined) settings.add(ENTRY, server);
  else if (!isOurs(existing)) throw new LeftAlone(NAME_TAKEN);
  else if (existing.args.join() !== server.args.join()) settings.replace([...ENTRY, "args"], server.args);
}

export function removeServer(settings: JsonText): void {
  if (!isOurs(settings.get(ENTRY))) return;
  settings.remove(ENTRY);
  settings.prune(ENTRY.slice(0, 1));
}

/** TOML has comments, so there our entry is a marked block, and the user's text is never rewritten. */
export function withTomlServer(text: string, server: Server | undefined): string {
  const others = withBlock(text, TOML, undefined);
  if (!server && others === text) return text;
  const { existing, rest } = readToml(text, "is not valid TOML");
  if (server && existing && others === text) throw new LeftAlone(NAME_TAKEN);
  if (server && isOurs(existing) && existing.args.join() === server.args.join()) return text;
  const board = server && (isOurs(existing) ? { ...existing, args: server.args } : server);
  const edited = board ? withBlock(text, TOML, stringify({ mcp_servers: { board } }).trim()) : others;
  if (readToml(edited, "would not be valid TOML after the change").rest === rest) return edited;
  throw new LeftAlone(`has settings of yours inside or just below the block "${TOML[0]}": move them above it`);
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

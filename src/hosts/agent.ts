import { HUMAN } from "../core/rules/states";
import { badArgument, ErrorCode, WarlockError } from "../errors";
import { parseValue } from "../fields/field";
import { agentName } from "../fields/values";
import { chosenName } from "./agent-shell";
import { findHost, HOST_NAMES } from "./hosts";

/** The name that a host's agent goes by. As the person, it would read their mail and answer its own questions. */
export function hostedAgent(name: string): string {
  if (name !== HUMAN) return parseValue(agentName("agent"), name);
  throw new WarlockError(ErrorCode.personOnly, `An agent cannot be ${HUMAN}. Give it another name: --as reviewer`);
}

export interface ServerNames {
  /** From `--as` and `--host`, which `setup` writes into a host's settings. */
  as?: string | undefined;
  host?: string | undefined;
  /** WARLOCK_AGENT. */
  fromEnvironment?: string | undefined;
}

/** The agent that an MCP server acts for. `client` is what the connected program calls itself. */
export function agentOfServer({ as, host, fromEnvironment }: ServerNames, client = ""): string {
  // GitHub Copilot starts the servers in Claude Code's .mcp.json, and must not read Claude's mail through them.
  const isAnotherHost = findHost(host)?.mcp.otherClients?.test(client);
  const name = isAnotherHost
    ? fromEnvironment
    : (chosenName(as, fromEnvironment) ?? host ?? HOST_NAMES.find((known) => client.toLowerCase().includes(known)));
  if (name) return hostedAgent(name);
  throw badArgument("This server has no agent name. Start it as `board mcp --as <agent>`, or set WARLOCK_AGENT.");
}

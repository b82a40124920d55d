import { optional } from "../../fields/field";
import { agentName, line } from "../../fields/values";
import { HOST_NAMES } from "../../hosts/hosts";
import { serveMcp } from "../../mcp/server";
import { ACTIONS } from "../launch/catalog";
import { runnable } from "../main";
import { STDERR, writeAll } from "../output/output";

/** Stdout belongs to the protocol, so there is no envelope, and a failure goes to stderr. */
export const main = runnable(
  {
    name: "mcp",
    summary: ACTIONS.mcp,
    fields: {
      as: optional(
        agentName("agent"),
        "the agent that every call is made by (default: WARLOCK_AGENT, else the host's name)",
      ),
      host: optional(line("host", "host"), `${HOST_NAMES.join(", ")} (default: what the client calls itself)`),
    },
    examples: ["mcp --as reviewer"],
  },
  async ({ as, host }, { whereabouts, caller }) => {
    await serveMcp(whereabouts, { as, host, fromEnvironment: caller.name });
    return 0;
  },
  (envelope) => writeAll(STDERR, `${JSON.stringify(envelope)}\n`),
);

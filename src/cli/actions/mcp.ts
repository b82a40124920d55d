import { HOST_NAMES } from "../../hosts/hosts";
import { serveMcp } from "../../mcp/server";
import { parseCall } from "../arguments/parse";
import { ACTIONS } from "../launch/catalog";
import type { Main } from "../launch/launch";
import { printHelp, reportFailure } from "../output/report";

const usage = {
  name: "mcp",
  summary: ACTIONS.mcp,
  flags: {
    "--as <agent>": "the agent that every call is made by (default: WARLOCK_AGENT, else the host's name)",
    "--host <host>": `${HOST_NAMES.join(", ")} (default: what the client calls itself)`,
  },
  examples: ["mcp --as reviewer"],
};

/** Stdout belongs to the protocol, so there is no envelope, and a failure goes to stderr. */
export const main: Main = async (argv) => {
  try {
    const call = parseCall(usage, argv);
    if (typeof call === "string") return printHelp(call);
    await serveMcp({ whereabouts: call.whereabouts, agent: call.agent("as"), host: call.text("host") });
    return 0;
  } catch (error) {
    return reportFailure(error, false);
  }
};

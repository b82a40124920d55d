import { ErrorCode, WarlockError } from "../errors";

/** Who calls an operation, and what it may do. What is left out has its safe value. */
export interface Caller {
  /** Who acts, where the input names nobody. */
  name?: string | undefined;
  /** A person is there, so a person's decisions are allowed. */
  isPerson?: boolean | undefined;
  /** The variable, such as CODEX_CI, which shows that this process was started from an agent's shell. */
  agentSign?: string | undefined;
  /** The project's own commands may be started. Hooks, the MCP server and the page run outside the agent's sandbox. */
  mayRunCommands?: boolean | undefined;
  /** The caller may work in another folder than this process does, as an MCP server's agent can. */
  mayBeElsewhere?: boolean | undefined;
  /** Its process ends as soon as it has the answer. */
  exitsAfter?: boolean | undefined;
}

/** `deed` is what was tried, such as "Approving a run". */
export function requirePerson({ isPerson, agentSign }: Caller, deed: string): void {
  if (isPerson) return;
  const reason = agentSign ? `${agentSign} is set, as in an agent's shell` : "this is no terminal";
  throw new WarlockError(ErrorCode.personOnly, `${deed} is for a person, and ${reason}.`, {}, { kind: "ask-user" });
}

import { currentWorkTurn } from "../process/work-turn";
import type { Environment } from "./definitions/host";
import { HOSTS } from "./hosts";

/** Set by OpenCode and GitHub Copilot CLI, whose agents can use the command line though `setup` does not know them. */
const OTHER_SHELL_VARIABLES = ["OPENCODE", "COPILOT_CLI"];

/** The variable, such as CODEX_CI, which shows that an agent's shell started this process. `ignored` shows nothing. */
export function agentSignIn(environment: Environment, ignored: string[] = []): string | undefined {
  const variables = [...HOSTS.flatMap(({ shellVariables }) => shellVariables), ...OTHER_SHELL_VARIABLES];
  return variables.find((name) => environment[name] && !ignored.includes(name));
}

/** `--as` comes first, except under `board work`, which has started the host as the agent that it names. */
export function chosenName(as: string | undefined, fromEnvironment: string | undefined): string | undefined {
  return (currentWorkTurn() && fromEnvironment) || as || fromEnvironment || undefined;
}

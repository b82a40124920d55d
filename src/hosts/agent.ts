import { HUMAN } from "../core/rules/states";
import { ErrorCode, WarlockError } from "../errors";
import { parseValue } from "../fields/field";
import { agentName } from "../fields/values";

/** The name that a host's agent goes by. As the person, it would read their mail and answer its own questions. */
export function hostedAgent(name: string): string {
  if (name !== HUMAN) return parseValue(agentName("agent"), name);
  throw new WarlockError(ErrorCode.personOnly, `An agent cannot be ${HUMAN}. Give it another name: --as reviewer`);
}

import { timeoutField } from "../core/operation";
import { HUMAN } from "../core/rules/states";
import { badArgument, ErrorCode, notAllowed, WarlockError } from "../errors";
import { callersName, optional, required } from "../fields/field";
import { agentName, yesOrNo } from "../fields/values";
import { Lease } from "../store/local/lease";
import type { Board } from "../store/locate/board";
import { removeStandIns } from "../store/mail/batch";
import { commandValue, TIME_LIMIT } from "./command-fields";
import { Loop, type Report, type WorkInput } from "./loop";

export const WORK_FIELDS = {
  agent: callersName(required(agentName("agent"))),
  exec: required(commandValue(), "the shell command that starts the agent; it gets its prompt on stdin"),
  reviewer: optional(
    agentName("reviewer"),
    "who reviews the items that it takes, if they name no reviewer (default: human)",
  ),
  gates: optional(yesOrNo(), "run checks and landings here, with your rights, instead of in the agent's sandbox"),
  timeLimitMs: TIME_LIMIT,
  timeoutMs: timeoutField("exit 3 after this long with nothing to do (default: no limit)"),
};

/** Starts an agent's command whenever the next move is that agent's. It ends only by throwing, with WL7404 when idle. */
export async function work(board: Board, input: WorkInput, report: Report): Promise<never> {
  const { agent, reviewer } = input;
  if (agent === HUMAN) throw badArgument(`${HUMAN} is the person, whose moves no command makes. Name an agent.`);
  if (reviewer === agent) throw badArgument(`${agent} cannot review its own work. Name another reviewer.`);

  const lease = Lease.take(board, agent);
  if (!(lease instanceof Lease))
    throw notAllowed(
      `Process ${lease.pid} already starts the command of ${agent}.`,
      "Stop that first, or give this agent another name.",
    );
  try {
    removeStandIns(board, agent);
    return await new Loop(board, { ...input, lease }, report).run();
  } catch (error) {
    if (!(error instanceof WarlockError) || error.code !== ErrorCode.noBoard) throw error;
    const fact = `The board of ${board.project} is gone, or the project has moved.`;
    throw new WarlockError(ErrorCode.noBoard, fact, {}, "Start the loop again where the project is now.");
  } finally {
    lease.release();
  }
}

import { Warnings } from "../advice";
import type { InputOf } from "../core/operation";
import { raiseCursor } from "../core/operations/cursor";
import { sendMessage } from "../core/operations/send";
import { HUMAN } from "../core/rules/states";
import { runShellCommand, type ShellCommand } from "../process/shell-command";
import { readBoard } from "../store/journal/snapshot";
import type { Lease } from "../store/local/lease";
import type { Board } from "../store/locate/board";
import { openBatch, positionOf } from "../store/mail/batch";

// One start of an agent's command, for `work` and for `watch --exec`.

const DEFAULT_TIME_LIMIT_MS = 3_600_000;

/** The command that the person gave for an agent. */
export interface AgentCommand {
  agent: string;
  exec: string;
  timeLimitMs?: number | undefined;
  /** The board was named with --root, so the command cannot find it by itself. */
  isBoardNamed?: boolean | undefined;
  /** None where this loop is itself part of a command of the same agent. */
  lease?: Lease | undefined;
}

interface Turn extends Pick<ShellCommand, "cwd" | "input" | "log"> {
  variables?: NodeJS.ProcessEnv;
  /** The numbers of the first message that the command should see, and of the last in `input`, or 0. */
  batch?: [first: number, last: number];
}

export interface TurnEnd {
  /** Such as "exited with 1". */
  failure: string | undefined;
  /** The highest message that the command read by itself. The cursor has not moved yet. */
  read: number;
}

export async function runTurn(
  board: Board,
  command: AgentCommand,
  { variables, batch, ...turn }: Turn,
): Promise<TurnEnd> {
  const { agent, exec, timeLimitMs = DEFAULT_TIME_LIMIT_MS, lease } = command;
  lease?.checkHeld();
  lease?.occupy(turn.cwd);

  const [first, last] = batch ?? [1, 0];
  const [standIn, batchVariables] = openBatch(board, agent, last, first - 1);
  // A relative path in the variable would be wrong in a worktree.
  const root = (command.isBoardNamed || process.env.WARLOCK_BOARD_ROOT) && { WARLOCK_BOARD_ROOT: board.project };
  const env = { ...process.env, ...batchVariables, ...root, ...variables };

  try {
    const failure = await runShellCommand({ ...turn, run: exec, env, timeoutSec: timeLimitMs / 1000 || Infinity });
    return { failure, read: positionOf(standIn) };
  } finally {
    standIn.remove();
    lease?.occupy(undefined);
  }
}

/** Moves the cursor past what a command that succeeded has read. If that fails, the mail only comes again. */
export function markReadUpTo(board: Board, agent: string, number: number): void {
  if (number > 0) readBoard(board).tolerating(() => raiseCursor(board, agent, number));
}

/** Mail from the loop, signed by its agent. It never holds a command's output, which may hold secrets. */
export function tellPerson(
  board: Board,
  agent: string,
  subject: string,
  body: string,
  more: Pick<InputOf<typeof sendMessage>, "item" | "ask" | "withdraw"> = {},
): void {
  // A command that handles the person's own mail would only fail on this too.
  if (agent === HUMAN) return;
  // What `send` warns of, such as the agent's unread mail, is for an agent that writes by itself.
  const unheard = { ...board, warnings: new Warnings() };
  readBoard(board).tolerating(() => sendMessage(unheard, { to: HUMAN, from: agent, subject, body, ...more }));
}

import type { Notice } from "../../advice";
import type { Caller } from "../../core/caller";
import { agentSignIn } from "../../hosts/agent-shell";
import { currentWorkTurn } from "../../process/work-turn";
import { type Board, openBoard } from "../../store/locate/board";
import type { Whereabouts } from "../../store/locate/locate";
import { isTerminal } from "../output/output";

const STDIN = 0;

/** One run of the command: who calls, on which board, and for which kind of output. */
export class Call {
  readonly asJson: boolean;
  readonly whereabouts: Whereabouts;
  readonly caller: Caller;
  private opened: Board | undefined;

  constructor(asJson: boolean, root: string | undefined) {
    this.asJson = asJson;
    this.whereabouts = { root };
    this.caller = shellCaller();
  }

  /** Found on first use. */
  get board(): Board {
    this.opened ??= openBoard(this.whereabouts);
    return this.opened;
  }

  set board(board: Board) {
    this.opened = board;
  }

  get warnings(): Notice[] {
    return this.opened?.warnings.notices ?? [];
  }

  perform<Input, Result>(
    operation: (board: Board, input: Input, caller: Caller) => Result,
    input: NoInfer<Input>,
  ): Result {
    return operation(this.board, input, this.caller);
  }
}

function shellCaller(): Caller {
  const agentSign = agentSignIn(process.env);
  return {
    name: process.env.WARLOCK_AGENT?.trim() || undefined,
    agentSign,
    // Under `board work --gates` the loop runs the gates, so the agent's own commands start none in its sandbox.
    mayRunCommands: currentWorkTurn()?.gates !== "loop",
    // A terminal alone proves nothing, since some hosts give their agent one. A getter, as few commands ask.
    get isPerson(): boolean {
      return agentSign === undefined && isTerminal(STDIN);
    },
  };
}

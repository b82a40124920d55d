import { waitMs } from "../../process/wait-ms";
import { readBoard } from "../../store/journal/snapshot";
import { LocalFile } from "../../store/local/local-files";
import type { Board } from "../../store/locate/board";
import { localRunFile, readLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { isWorkerAlive } from "./heartbeat";

const POLL_MS = 50;

/** Landings go one at a time. Commands go side by side, until a worker wants to repeat a failed one alone. */
type Queue = "landing" | "commands";
/** A number is the time since which the worker has waited to be alone. */
type Claim = "shared" | "alone" | number;
type Claims = Partial<Record<Queue, Claim | undefined>>;

/**
 * How the workers of different runs take turns. Each writes its claim to a file of its own and then reads the others',
 * so of two that collide, at least one sees it. A claim lapses with its attempt, and so a killed worker holds nothing.
 */
export class WorkerTurns {
  private readonly board: Board;
  private readonly run: Run;
  private readonly claims: Claims = {};

  constructor(board: Board, run: Run) {
    this.board = board;
    this.run = run;
  }

  /** Waits until no other worker is in the queue's turn, and keeps the others out until this attempt ends. */
  async takeAlone(queue: Queue): Promise<void> {
    const since = Date.now();
    const isAhead = (claim: Claim): boolean => typeof claim !== "number" || claim < since;
    while (this.claims[queue] !== "alone") {
      this.claim(queue, since);
      if (!this.others(queue).some(isAhead)) {
        this.claim(queue, "alone");
        if (this.others(queue).every((claim) => typeof claim === "number")) return;
        this.claim(queue, since);
      }
      await waitMs(POLL_MS * (1 + Math.random()));
    }
  }

  /** Runs a command once no other worker wants to be alone, and says whether another's command ran beside it. */
  async share<T>(command: () => Promise<T>): Promise<{ result: T; wasAlone: boolean }> {
    if (this.claims.commands === "alone") return { result: await command(), wasAlone: true };

    const mustWait = (): boolean => this.others("commands").some((claim) => claim !== "shared");
    for (this.claim("commands", "shared"); mustWait(); this.claim("commands", "shared")) {
      this.claim("commands", undefined);
      do await waitMs(POLL_MS);
      while (mustWait());
    }

    // Each worker writes its item's id here when it starts a command. If it is not ours afterwards, another ran beside ours.
    const latestStarter = new LocalFile(this.board, "latest-command");
    latestStarter.replace(String(this.run.item));
    const startedAlone = this.others("commands").length === 0;
    const result = await command();
    this.claim("commands", undefined);
    return { result, wasAlone: startedAlone && latestStarter.read() === String(this.run.item) };
  }

  private claim(queue: Queue, claim: Claim | undefined): void {
    if (this.claims[queue] === claim) return;
    this.claims[queue] = claim;
    this.fileOf(this.run).replace(JSON.stringify(this.claims));
  }

  private others(queue: Queue): Claim[] {
    return readLive(readBoard(this.board))
      .filter((run) => run.item !== this.run.item && isWorkerAlive(this.board, run))
      .flatMap((run) => (JSON.parse(this.fileOf(run).read() || "{}") as Claims)[queue] ?? []);
  }

  private fileOf({ item, attempt }: Run): LocalFile {
    return localRunFile(this.board, item, `${attempt}.turns`);
  }
}

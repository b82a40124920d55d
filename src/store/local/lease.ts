import fs from "node:fs";
import { errnoOf, notAllowed } from "../../errors";
import { bestEffort, disk } from "../disk/disk";
import type { Board } from "../locate/board";
import { LocalFile, listLocalFiles } from "./local-files";

const RENEW_MS = 5000;
/** Long, since a git call on a large repository keeps the holder from renewing. */
const SILENCE_MS = 60_000;
const FILE_NAME = /^lease-(.+)-(\d+)$/;

export interface Holder {
  pid: number;
  /** The machine and its set of process ids: in a container, the same id is another process. */
  place: string;
  /** Where its command runs just now. */
  folder?: string | undefined;
}

/**
 * The sole right to start an agent's command, which `work` and `watch --exec` hold while they run.
 * It only saves two commands from doing the same work: no rule of the board rests on it.
 *
 * Each holder makes the file with the next number, so of two that find the last holder dead, one wins.
 */
export class Lease {
  private readonly board: Board;
  private readonly agent: string;
  private readonly number: number;
  private readonly timer: NodeJS.Timeout;

  /** The lease, or else who holds it. */
  static take(board: Board, agent: string): Lease | Holder {
    for (;;) {
      const last = lastNumbers(board).get(agent) ?? 0;
      const holder = liveHolderIn(fileOf(board, agent, last));
      if (holder) return holder;

      // On a board that cannot be written there is no lease to be had, and mail can still be handled.
      const isOurs = bestEffort(() => fileOf(board, agent, last + 1).create(describeSelf())) ?? true;
      if (!isOurs) continue;
      fileOf(board, agent, last).remove();
      return new Lease(board, agent, last + 1);
    }
  }

  private constructor(board: Board, agent: string, number: number) {
    this.board = board;
    this.agent = agent;
    this.number = number;
    const { path } = fileOf(board, agent, number);
    this.timer = setInterval(() => bestEffort(() => disk.setModified(path, Date.now())), RENEW_MS).unref();
  }

  /** Throws if another process has taken over, as it may while this one is suspended. */
  checkHeld(): void {
    if ((lastNumbers(this.board).get(this.agent) ?? 0) > this.number)
      throw notAllowed(`Another process has taken over the work of ${this.agent}.`);
  }

  /** Tells the other agents' loops not to remove this folder. */
  occupy(folder: string | undefined): void {
    bestEffort(() => fileOf(this.board, this.agent, this.number).replace(describeSelf(folder)));
  }

  /** The empty file stays, so that its number is not given again. */
  release(): void {
    clearInterval(this.timer);
    bestEffort(() => fs.truncateSync(fileOf(this.board, this.agent, this.number).path));
  }
}

/** Whether a loop runs for this agent just now. */
export function isLeased(board: Board, agent: string): boolean {
  const last = lastNumbers(board).get(agent);
  return last !== undefined && liveHolderIn(fileOf(board, agent, last)) !== undefined;
}

/** The folders in which some agent's command runs now. */
export function occupiedFolders(board: Board): string[] {
  return [...lastNumbers(board)].flatMap(([agent, last]) => liveHolderIn(fileOf(board, agent, last))?.folder ?? []);
}

function fileOf(board: Board, agent: string, number: number): LocalFile {
  return new LocalFile(board, `lease-${agent}-${number}`);
}

function lastNumbers(board: Board): Map<string, number> {
  const numbers = new Map<string, number>();
  for (const name of listLocalFiles(board)) {
    const [, agent, number] = (name.startsWith("lease-") && name.match(FILE_NAME)) || [];
    if (agent) numbers.set(agent, Math.max(Number(number), numbers.get(agent) ?? 0));
  }
  return numbers;
}

/** A process id shows a death at once. Where it cannot, or has been given out again, silence does. */
function liveHolderIn(file: LocalFile): Holder | undefined {
  const [pid, place = "", folder] = file.read()?.split("\n") ?? [];
  if (!(Number(pid) > 0) || Math.abs(Date.now() - (file.modifiedMs() ?? 0)) > SILENCE_MS) return undefined;
  if (place === ownPlace() && hasEnded(Number(pid))) return undefined;
  return { pid: Number(pid), place, folder: folder || undefined };
}

function describeSelf(folder = ""): string {
  return [process.pid, ownPlace(), folder].join("\n");
}

function ownPlace(): string {
  const namespace = bestEffort(() => fs.readlinkSync("/proc/self/ns/pid")) ?? "";
  return `${process.getBuiltinModule("node:os").hostname()} ${namespace}`;
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // An orphan that nobody has collected, as in a container without an init, still answers to its id.
    return /\) Z /.test(bestEffort(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "");
  } catch (error) {
    return errnoOf(error) === "ESRCH";
  }
}

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import * as board from "../../src";
import { awaitWorkersIn } from "../support/processes";
import { BOARD, emptyProject, Project, repositoryWithBoard } from "../support/project";

export const PASSES_WITHOUT_BUG = "if [ -e bug ]; then echo found a bug; exit 1; fi";
export const PR = { summary: "Shipped", pr: "https://example.com/pull/1" };

export const checks = (run: string, more = {}) => ({ checks: { default: [{ name: "test", run, ...more }] } });

/** A flow that lands with no review. */
const LANDS = { flows: { lands: ["implement", "check", "land"].map((type) => ({ id: type, type })) } };

/** A check by which the file `uses-x` needs the file `defines-x`, as a caller needs its function. */
export const CALLERS_HAVE_CALLEES =
  'for f in uses-*; do [ ! -e $f ] || [ -e "defines-$(echo $f | cut -c6-)" ] || { echo "not ok $f"; exit 1; }; done';

/** A repository whose config is committed to main. */
export function shop(config = {}, files: Record<string, string> = {}) {
  const project = repositoryWithBoard();
  project.write("board.config.json", JSON.stringify({ ...checks(PASSES_WITHOUT_BUG), ...LANDS, ...config }));
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  project.commitAll("configure");
  return project;
}

/** An item of `imp` and `rev` with a run in its own worktree. */
export async function started(flow: string, project = shop(), people = {}) {
  const { id } = board.addBoardItem({ title: "Totals", assignee: "imp", reviewer: "rev", ...people }, project.path);
  const { context } = await board.startBoardRun({ id, flow, worktree: true }, project.path);
  return new Task(project, id, new Project(context.worktree));
}

/** Plays the agent, its reviewer and the person, through the library. */
export class Task {
  readonly project: Project;
  readonly id: number;
  readonly tree: Project;

  constructor(project: Project, id: number, tree: Project) {
    Object.assign(this, { project, id, tree });
  }

  get item() {
    return board.readBoardItem(this.id, this.project.path);
  }

  get run() {
    return board.readBoardRun(this.id, this.project.path);
  }

  next() {
    return board.nextBoardStep({ id: this.id }, this.project.path);
  }

  wait() {
    return board.waitForBoardRun({ id: this.id, timeoutMs: 60_000 }, this.project.path);
  }

  done(output) {
    return board.handInBoardStep({ id: this.id, output }, this.project.path).next;
  }

  /** The errors of a hand-in that must be refused, as one text. */
  refusal(output) {
    const { code, details } = thrownBy(() => this.done(output));
    expect([code, details.accepted]).toEqual(["WL7407", false]);
    return details.errors.join("\n");
  }

  /** Commits these files, deleting those that are null, and gives the true hand-in. */
  commit(files: Record<string, string | null>, tree = this.tree) {
    for (const [name, text] of Object.entries(files)) text === null ? tree.remove(name) : tree.write(name, text);
    tree.commitAll();
    return claiming(...Object.keys(files));
  }

  implement(files: Record<string, string | null> = { "cart.js": "sum\n" }) {
    return this.done(this.commit(files));
  }

  /** Implements, and waits for the gates. */
  async pass(files?: Record<string, string | null>) {
    this.implement(files);
    const next = await this.wait();
    // A spare worker that is slow to start would take up what the test does next.
    awaitWorkersIn(this.project.path);
    return next;
  }

  /** Implements, has the reviewer approve, and waits for the gates after that. */
  async review(files?: Record<string, string | null>, more = {}) {
    this.implement(files);
    await this.untilReview();
    this.verdict("approved", more);
    const next = await this.wait();
    awaitWorkersIn(this.project.path);
    return next;
  }

  /** What each git command in the newest request for review prints. */
  gitCommandsOfRequest() {
    const { body } = this.mail("rev").findLast(({ ask }) => ask);
    return [...body.matchAll(/^ {4}git (.*)/gm)].map(([, words]) => this.project.git(...words.split(" ")));
  }

  async untilReview() {
    // It only reads: each `next` would start one more worker until the first has claimed the gate.
    await until(() => expect(this.run.step.type).toBe("review"));
    awaitWorkersIn(this.project.path);
  }

  verdict(verdict, more = {}) {
    const message = { to: "imp", from: "rev", subject: "Review", item: this.id, verdict, ...more };
    return board.sendBoardMessage(message, this.project.path);
  }

  person(decision: "approve" | "reject" | "retry" | "reset" | "answer", input = {}) {
    const { approveBoardRun: approve, rejectBoardRun: reject, retryBoardRun: retry } = board;
    const operations = { approve, reject, retry, reset: board.resetBoardRun, answer: board.answerBoardRun };
    return operations[decision]({ id: this.id, ...input }, this.project.path);
  }

  mail(agent: string) {
    return board.listBoardMessages(agent, {}, this.project.path);
  }

  /** The commands that an agent's inbox gives as its own move. */
  moves(agent: string) {
    return board.readBoardInbox({ agent }, this.project.path).items.map(({ command }) => command);
  }

  events(kind?: string) {
    const entries = board.readBoardLog({ id: this.id }, this.project.path);
    return entries.filter((entry) => entry.kind === "run" && (!kind || entry.event === kind));
  }

  /** Saves waiting out the silence after which a worker counts as dead. */
  ageHeartbeat(attempt: number) {
    const heartbeat = `${BOARD}/runs/${this.id}/.local/${attempt}.heartbeat`;
    if (!this.project.exists(heartbeat)) this.project.write(heartbeat, "{}");
    fs.utimesSync(this.project.file(heartbeat), 0, 0);
  }
}

export function claiming(...filesChanged: string[]) {
  return { summary: "Done", filesChanged, testsAdded: [], testsReason: "Covered by the present tests" };
}

/** A check that reports the ids of its worker, itself and its child, and then holds until it is let go. */
export function heldCheck() {
  const folder = emptyProject("latch");
  const command = `sleep 300 & echo $$ $! >> ${folder.file("began")}; while [ -d ${folder.path} ] && [ ! -e ${folder.file("go")} ]; do sleep 0.02; done`;
  const starts = () => (folder.exists("began") ? folder.read("began").trim().split("\n").filter(Boolean) : []);
  onTestFinished(() => folder.write("go", ""));
  return {
    command,
    starts,
    release: () => folder.write("go", ""),
    async began(count = 1) {
      await until(() => expect(starts().length).toBeGreaterThanOrEqual(count));
      const [shell, child] = starts()[count - 1].split(" ").map(Number);
      return { worker: workerAbove(shell), shell, child };
    },
  };
}

function workerAbove(pid: number) {
  const line = spawnSync("ps", ["-ww", "-o", "ppid=,args=", "-p", String(pid)], { encoding: "utf8" }).stdout;
  if (line.includes(" run worker ")) return pid;
  return Number.parseInt(line, 10) > 1 ? workerAbove(Number.parseInt(line, 10)) : undefined;
}

export function until<T>(check: () => T) {
  return vi.waitFor(check, { timeout: 60_000, interval: 15 });
}

/** A process that nobody has reaped counts as ended. */
export function untilEnded(...pids: number[]) {
  const isRunning = (pid) => {
    try {
      process.kill(pid, 0);
      return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  };
  return until(() => expect(pids.filter(isRunning)).toEqual([]));
}

export function thrownBy(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("It was not refused.");
}

export const REVIEWED = {
  flows: {
    reviewed: ["implement", "check", "review", "ship"].map((type) => ({ id: type, type })),
  },
};

import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { initBoard } from "../../src";
import { awaitWorkersIn, endProcessesIn } from "./processes";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const BIN = path.join(ROOT, "bin/board.js");
export const BOARD = ".warlock/board";

interface RunOptions {
  /** WARLOCK_AGENT. */
  as?: string;
  env?: Record<string, string>;
  input?: string | Buffer;
  /** A command to run it through, such as `["unshare", "-pf"]`. */
  through?: string[];
}

/** A real folder, and the built `board` run in it. */
export class Project {
  readonly path: string;

  constructor(folder: string) {
    this.path = folder;
  }

  /** The same, from another folder, which is made if need be. */
  in(folder: string) {
    fs.mkdirSync(this.file(folder), { recursive: true });
    return new Project(this.file(folder));
  }

  file(name: string) {
    return path.resolve(this.path, name);
  }

  write(name: string, content: string | Buffer) {
    fs.mkdirSync(path.dirname(this.file(name)), { recursive: true });
    fs.writeFileSync(this.file(name), content);
  }

  read(name: string) {
    return fs.readFileSync(this.file(name), "utf8");
  }

  exists(name: string) {
    return fs.existsSync(this.file(name));
  }

  remove(name: string) {
    fs.rmSync(this.file(name), { recursive: true });
  }

  /** Every file and folder with its content, to show that nothing changed. */
  tree() {
    awaitWorkersIn(this.path);
    const names = fs.readdirSync(this.path, { recursive: true, encoding: "utf8" }).sort();
    const contentOf = (name) =>
      fs.lstatSync(this.file(name)).isFile() ? fs.readFileSync(this.file(name), "latin1") : null;
    return Object.fromEntries(names.map((name) => [name, contentOf(name)]));
  }

  run(args: string[], options: RunOptions = {}) {
    const [command, ...rest] = commandLine(args, options);
    const settings = { cwd: this.path, env: environment(options), input: options.input, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(command, rest, { ...settings, encoding: "utf8" });
    return { exit: status, stdout, stderr };
  }

  /** The envelope, with the exit code as `exit`. */
  json(args: string[], options: RunOptions = {}) {
    const { exit, stdout } = this.run(["--json", ...args], options);
    return { exit, ...JSON.parse(stdout) };
  }

  /** Starts a command, which is ended with the test. `done` gives what `run` gives. */
  start(args: string[], options: RunOptions = {}) {
    const [command, ...rest] = commandLine(args, options);
    const child = spawn(command, rest, { cwd: this.path, env: environment(options) });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    const done = new Promise<{ exit: number | null; stdout: string; stderr: string }>((resolve) =>
      child.on("close", (exit) => resolve({ exit, ...output })),
    );
    return { child, output, done };
  }

  async jsonLater(args: string[], options: RunOptions = {}) {
    const { exit, stdout } = await this.start(["--json", ...args], options).done;
    return { exit, ...JSON.parse(stdout) };
  }

  git(...args: string[]) {
    return execFileSync("git", args, { cwd: this.path, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).trim();
  }

  /** Commits everything, and returns the commit. */
  commitAll(message = "work") {
    this.git("add", "-A");
    this.git("commit", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }
}

/** An empty folder that is removed with the test, as is whatever still runs in it. */
export function emptyProject(name = "project") {
  const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "board-test-")));
  onTestFinished(() => {
    endProcessesIn(parent);
    fs.rmSync(parent, { recursive: true, force: true, maxRetries: 3 });
  });
  return new Project(parent).in(name);
}

export function projectWithBoard(name?: string) {
  const project = emptyProject(name);
  initBoard(project.path);
  return project;
}

/** A git repository on `main`, with a board and one commit. */
export function repositoryWithBoard(name?: string) {
  const project = emptyProject(name);
  project.git("init", "-b", "main");
  initBoard(project.path);
  project.commitAll("start");
  return project;
}

function commandLine(args: string[], { through = [] }: RunOptions) {
  return [...through, process.execPath, BIN, ...args];
}

function environment({ as, env }: RunOptions) {
  return { ...process.env, ...(as !== undefined && { WARLOCK_AGENT: as }), ...env };
}

import { onTestFinished, vi } from "vitest";
import { addItem } from "../../src/core/operations/add";
import { sendMessage } from "../../src/core/operations/send";
import { readStatus } from "../../src/core/views/status";
import { WarlockError } from "../../src/errors";
import { type Board, openBoard } from "../../src/store/locate/board";
import { intercepting, isSync, type Operation } from "./faults";
import { readTree, restoreTree, type Tree } from "./power-cut";
import type { Project } from "./project";

/** One command's view of the project. The board is opened on first use. */
export class Caller {
  readonly cwd: string;
  opened: Board | undefined;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  get board() {
    this.opened ??= openBoard({ cwd: this.cwd });
    return this.opened;
  }
}

export type Command = (caller: Caller) => unknown;

export interface Row {
  change: Command;
  /** Further set-up, on top of the table's. */
  given?: (project: Project) => unknown;
  /** For `init` and repairs, which take several steps: after a fault, running it again must complete it. */
  isRepeatable?: boolean;
}

export interface Outcome {
  error?: WarlockError;
  warnings: string[];
}

export const reader: Command = ({ board }) => readStatus(board, {});
export const adder: Command = ({ board }) => addItem(board, { title: "Next" });
export const sender: Command = ({ board }) => sendMessage(board, { to: "reviewer", from: "human", subject: "Rival" });

/** A project that can be put back to how it was before a change, again and again. */
export class Scene {
  readonly root: string;
  start: Tree;
  /** What the folder holds, until a command runs. It saves reading it once for a view and again for the reset. */
  private known: Tree | undefined;

  constructor(project: Project) {
    this.root = project.path;
    this.start = readTree(this.root);
    // No other process exists to wait for.
    const waiting = vi.spyOn(Atomics, "wait").mockReturnValue("timed-out");
    onTestFinished(() => waiting.mockRestore());
  }

  tree() {
    this.known ??= readTree(this.root);
    return this.known;
  }

  reset(tree = this.start) {
    restoreTree(this.root, tree, this.tree());
    this.known = undefined;
  }

  /** Anything but a WarlockError would reach the user as an internal error, and fails the test. */
  run(command: Command): Outcome {
    const caller = new Caller(this.root);
    const warnings = () => [...(caller.opened?.warnings ?? [])];
    try {
      command(caller);
      return { warnings: warnings() };
    } catch (error) {
      if (!(error instanceof WarlockError)) throw error;
      return { error, warnings: warnings() };
    } finally {
      this.known = undefined;
    }
  }

  /** Without syncs, which change nothing that a test can see and take most of the time. */
  quickly(command: Command) {
    return intercepting(
      (operation, perform) => (isSync(operation) ? undefined : perform()),
      () => this.run(command),
    );
  }

  /** Every operation that the command tries, and those that took effect. */
  trace(command: Command, stopAt = Infinity) {
    const [tried, done]: Operation[][] = [[], []];
    const record = (operation, perform, index) => {
      if (index >= stopAt) throw new WarlockError(null, "killed");
      tried.push(operation);
      const result = isSync(operation) ? undefined : perform();
      done.push(operation);
      return result;
    };
    return { tried, done, outcome: intercepting(record, () => this.run(command)) };
  }

  /** What a person sees in the project: all but the journal and the times, as one text. */
  view() {
    const files = [...this.tree()].filter(([file, text]) => text !== null && !/\/\.(journal|local)\//.test(file));
    const shown = files.map(([file, text]) => {
      // Two racing `init`s may each append the rule, which git takes as one.
      const content = /\/(.gitignore|exclude)$/.test(file) ? [...new Set(text.split("\n"))].join("\n") : text;
      return `== ${file.slice(this.root.length)}\n${content}`;
    });
    return shown
      .sort()
      .join("\n")
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "<time>");
  }

  /** The view, and how each command ended, after running them one after another from the start. */
  serially(...commands: Command[]) {
    this.reset();
    const codes = commands.map((command) => codeOf(this.quickly(command)));
    return { codes, view: this.view() };
  }
}

export function codeOf({ error }: Outcome) {
  return error ? String(error.code) : "ok";
}

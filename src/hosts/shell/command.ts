/** One program of a command line, as far as it can be known without running the line. */
export interface SimpleCommand {
  /** Without their quotes. Variables that are set for it come first, as `NAME=value`. */
  words: string[];
  /** The files that `>` and `>>` write. */
  redirects: string[];
  /** The text of its here-document or here-string. */
  input?: string | undefined;
  /** The shell that runs it. A subshell is another, in which a `cd` has no effect on its parent. */
  shell: Subshell;
}

export interface Subshell {
  parent?: Subshell;
}

export type Dialect = "posix" | "powershell";

/** The arguments that are neither a flag nor the value of one of `flagsWithValues`. */
export function operands(args: string[], flagsWithValues: string[] = []): string[] {
  return args.filter((arg, index) => !/^-./.test(arg) && !flagsWithValues.includes(args[index - 1] ?? ""));
}

/** What a tool call is about to do, of the things that a run cares about. `cwd` is where, and `what` names it. */
export type Intent = { cwd: string } & (
  | { kind: "edit" | "remove"; file: string }
  /** A replay, such as a rebase or a cherry-pick, counts as a merge only if one of its refs is a run's branch. */
  | { kind: "publish" | "merge" | "replay"; what: string; refs: string[] }
  /** Does what only a person may do. */
  | { kind: "person"; what: string }
  | { kind: "close"; item: number }
  /** Sends a prompt to an agent host. */
  | { kind: "prompt"; what: string }
);

/** Among an intent's refs, for `git push --all`. */
export const EVERY_BRANCH = "*";

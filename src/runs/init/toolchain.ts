import type { ProjectFolder } from "./project-folder";

/** Recognises one language's kind of project in a folder, and says how to prepare and check it. */
export type Toolchain = (folder: ProjectFolder) => Recipe | undefined;

/** What one toolchain needs in one folder. Commands run in that folder, and paths are from it. */
export interface Recipe {
  /** Such as "pnpm". */
  tool: string;
  /** The files that a checkout must have for the commands to work. */
  needs: string[];
  setup: string[];
  /** By name, in the order to run them. The one named `test` runs tests. */
  checks: Record<string, string>;
  /** Gitignore patterns for what the commands write. */
  leaves: string[];
  /** The checks also cover this toolchain's projects in subfolders, as in a workspace. */
  coversSubfolders: boolean;
  /** Matches a Makefile recipe that runs the same tests. */
  testsInMakefile?: RegExp;
  /** Makes another command, such as `make test`, use the checkout's own environment. */
  inEnvironment?(command: string): string;
}

/** Commands are written for the shell that runs them on this machine: cmd.exe on Windows, and sh elsewhere. */
export const FOR_WINDOWS = process.platform === "win32";

/** One word for either shell. The text holds no double quote, `$`, backquote, backslash or `%`. */
export function word(text: string): string {
  return /^[\w@./-]+$/.test(text) ? text : `"${text}"`;
}

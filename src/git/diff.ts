import { execFile } from "node:child_process";
import { badArgument, errnoOf } from "../errors";
import { environmentOfAnyCheckout, NO_PROJECT_CODE } from "./git";

// Diffs for a person to read. Only plumbing commands are used, since a user's diff settings do not reach them.

/** The most text that is taken from git for one diff. */
export const LARGEST_PATCH = 8 * 1024 * 1024;

const DIFF = ["diff-tree", "-r", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
const STATUS_NAMES = { A: "added", D: "deleted", R: "renamed" } as const;

export interface Repository {
  top: string;
  /** The objects folder of a separate clone. Git never runs in that clone, whose config an agent may have written. */
  borrowedObjects?: string | undefined;
}

export interface Range {
  from: string;
  to: string;
}

export interface ChangedFile {
  path: string;
  /** The former path of a renamed file. */
  oldPath?: string | undefined;
  status: "added" | "deleted" | "renamed" | "modified";
  /** Such as 100644, or 000000 on the side where there is no file. */
  modes: [before: string, after: string];
  /** Counts of lines, which a binary file lacks. */
  lines?: { added: number; removed: number } | undefined;
}

export async function changedFiles(repository: Repository, { from, to }: Range): Promise<ChangedFile[]> {
  const output = await read(repository, [...DIFF, "-z", "--raw", "--numstat", from, to], 8 * LARGEST_PATCH);
  if (output === undefined) throw badArgument("This change has too many files to list.");

  // First a record for each file, such as ":100644 100644 <id> <id> R90", old path, new path. Then the counts of each.
  const fields = output.split("\0").reverse();
  const files: ChangedFile[] = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [before = "", after = "", , , letters = ""] = (fields.pop() as string).slice(1).split(" ");
    const status = STATUS_NAMES[letters[0] as keyof typeof STATUS_NAMES] ?? "modified";
    const oldPath = status === "renamed" ? fields.pop() : undefined;
    files.push({ path: fields.pop() as string, oldPath, status, modes: [before, after] });
  }
  for (const file of files) {
    const [added, removed] = (fields.pop() as string).split("\t");
    if (added !== "-") file.lines = { added: Number(added), removed: Number(removed) };
    if (file.oldPath !== undefined) fields.length -= 2;
  }
  return files;
}

/** One patch for each of `changedFiles`, in their order. None at all if together they pass the limit. */
export async function patchesOfAll(repository: Repository, { from, to }: Range): Promise<string[]> {
  const output = await read(repository, [...DIFF, "-p", from, to]);

  // A file that became a link has two sections under the same first line.
  const patches = new Map<string, string>();
  for (const section of output ? output.split(/(?<=\n)(?=diff --git )/) : []) {
    const header = section.slice(0, section.indexOf("\n"));
    patches.set(header, (patches.get(header) ?? "") + section);
  }
  return [...patches.values()];
}

/** As text, even where `.gitattributes` calls the file binary. `undefined` if it passes the limit. */
export async function patchOfFile(
  repository: Repository,
  { from, to }: Range,
  paths: string[],
  contextLines: number,
): Promise<string | undefined> {
  // A path also matches all that is in a folder of that name, as when the file `lib` gave way to `lib/a.js`.
  const inside = (path: string): string[] =>
    paths.some((other) => other.startsWith(`${path}/`)) ? [] : [`:(literal,exclude)${path}/`];
  const pathspecs = paths.flatMap((path) => [`:(literal)${path}`, ...inside(path)]);
  return read(repository, [...DIFF, "--text", `-U${contextLines}`, from, to, "--", ...pathspecs]);
}

/** The commits of a range, newest first. */
export async function commitsIn(
  repository: Repository,
  { from, to }: Range,
): Promise<{ id: string; subject: string }[]> {
  const output = (await read(repository, ["rev-list", "--format=%H %s", to, `^${from}`])) ?? "";
  return [...output.matchAll(/\n([0-9a-f]+) ([^\n]*)/g)].map(([, id = "", subject = ""]) => ({ id, subject }));
}

/** What a commit's own diff starts from: its first parent, or for the very first commit, the empty tree. */
export async function parentOf(repository: Repository, commit: string): Promise<string> {
  const parent = await firstLineOf(repository, ["rev-parse", "--verify", "--quiet", `${commit}^`]);
  return parent ?? ((await firstLineOf(repository, ["hash-object", "-t", "tree", "--stdin"])) as string);
}

/** The first line that a command prints, or `undefined` if it fails or prints none. */
export async function firstLineOf(repository: Repository, args: string[]): Promise<string | undefined> {
  return (await read(repository, args).catch(() => undefined))?.split("\n")[0] || undefined;
}

/** `undefined` if the output is longer than `maxBuffer`. It does not block, so the server answers others meanwhile. */
function read(
  { top, borrowedObjects }: Repository,
  args: string[],
  maxBuffer = LARGEST_PATCH,
): Promise<string | undefined> {
  const env = {
    ...environmentOfAnyCheckout(),
    // `git replace` could show other code than the commit holds.
    GIT_NO_REPLACE_OBJECTS: "1",
    ...(borrowedObjects && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(borrowedObjects) }),
  };
  return new Promise((resolve, reject) => {
    const options = { cwd: top, env, maxBuffer, windowsHide: true };
    execFile("git", [...NO_PROJECT_CODE, ...args], options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (errnoOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") resolve(undefined);
      else reject(badArgument(`Git cannot show this change: ${stderr.trim() || error.message}`));
    }).stdin?.end();
  });
}

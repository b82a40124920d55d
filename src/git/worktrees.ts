import fs from "node:fs";
import path from "node:path";
import { runRefused } from "../errors";
import { tipOf } from "./branches";
import { git, gitList, tryGit } from "./git";

export const WORKTREES = ".worktrees";

export interface CheckoutState {
  /** "(detached)" when on none. */
  branch: string;
  commit: string;
  /** Changed, staged and untracked files. */
  dirty: string[];
  /** The untracked ones among them. */
  untracked: string[];
}

/** `undefined` when the checkout is gone. */
export function checkoutState(folder: string, paths: string[]): CheckoutState | undefined {
  // Without its own .git, git would answer for the repository around the folder.
  if (!fs.existsSync(path.join(folder, ".git"))) return undefined;
  const options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "--untracked-files=normal"];
  const entries = git(folder, ["--no-optional-locks", "status", ...options, "--", ...paths]).split("\0");
  const header = (name: string): string => entries.find((entry) => entry.startsWith(name))?.slice(name.length) ?? "";
  const changed = entries.flatMap((entry) => entry.match(/^(?:1 (?:\S+ ){7}|u (?:\S+ ){9})(.+)$/s)?.[1] ?? []);
  const untracked = entries
    .flatMap((entry) => (entry.startsWith("? ") ? entry.slice(2) : []))
    .filter((file) => !isSandboxPlaceholder(path.join(folder, file)));
  return {
    branch: header("# branch.head "),
    commit: header("# branch.oid "),
    dirty: [...changed, ...untracked],
    untracked,
  };
}

/**
 * While a command runs, Claude Code's sandbox covers names such as .bashrc in the checkout. Each is a device inside the
 * sandbox, and an empty read-only file outside it.
 */
export function isSandboxPlaceholder(file: string): boolean {
  const entry = fs.lstatSync(file, { throwIfNoEntry: false });
  if (entry?.isDirectory()) return fs.readdirSync(file).every((name) => isSandboxPlaceholder(path.join(file, name)));
  return !entry || entry.isCharacterDevice() || (entry.isFile() && entry.size === 0 && (entry.mode & 0o222) === 0);
}

/** The files of a checkout that git ignores. With `byFolder`, a folder that is ignored whole is one entry. */
export function ignoredFiles(folder: string, paths: string[], { byFolder = false } = {}): string[] {
  if (!fs.existsSync(path.join(folder, ".git"))) return [];
  const folders = byFolder ? ["--directory", "--no-empty-directory"] : [];
  const options = ["-z", "--others", "--ignored", "--exclude-standard", ...folders];
  return gitList(folder, ["ls-files", ...options, "--", ...paths, `:(top,exclude)${WORKTREES}`]);
}

/** The checkouts of a repository that exist on disk, the main one first. */
export function listWorktrees(
  repository: string,
): { folder: string; branch: string | undefined; isDetached: boolean }[] {
  const records = git(repository, ["worktree", "list", "--porcelain"]).split("\n\n");
  return records.flatMap((record) => {
    const folder = record.match(/^worktree (.+)/)?.[1];
    if (!folder || /^(bare$|prunable)/m.test(record)) return [];
    const branch = record.match(/^branch refs\/heads\/(.+)/m)?.[1];
    // Where the git folder lies apart, as in a submodule, git names that folder in place of the main checkout.
    const checkout = [folder, ...(record === records[0] ? [repository] : [])].find((one) =>
      fs.existsSync(path.join(one, ".git")),
    );
    return checkout ? { folder: path.resolve(checkout), branch, isDetached: /^detached$/m.test(record) } : [];
  });
}

export function worktreeFolder(repository: string, name: string): string {
  return path.join(repository, WORKTREES, name);
}

/** Makes or reuses a worktree on `branch`, which starts at `start` if it is new. */
export function ensureWorktree(repository: string, folder: string, branch: string, start: string): void {
  ignoreWorktrees(repository);
  if (isHalfMade(folder)) git(repository, ["worktree", "remove", "--force", "--force", folder]);
  const found = checkoutState(folder, []);
  if (found && found.branch !== branch)
    throw runRefused(`${folder} is on ${found.branch}.`, {}, `Switch it to ${branch}, or move it away.`);
  if (found) return;

  // Clears git's record of this one worktree, if its folder was deleted.
  if (!fs.existsSync(folder)) tryGit(repository, ["worktree", "remove", folder]);
  const target = tipOf(repository, branch) ? [folder, branch] : ["-b", branch, folder, start];
  git(repository, ["worktree", "add", "--quiet", ...target], { mustFinish: true });
}

/** The folder ignores itself, which changes no tracked file. `git clean -fdx` deletes that rule, but not git's own list. */
function ignoreWorktrees(repository: string): void {
  const rules = path.join(repository, WORKTREES, ".gitignore");
  fs.mkdirSync(path.dirname(rules), { recursive: true });
  if (!fs.existsSync(rules)) fs.writeFileSync(rules, "*\n");

  const exclude = path.resolve(repository, git(repository, ["rev-parse", "--git-path", "info/exclude"]).trim());
  const rule = `/${WORKTREES}/`;
  try {
    fs.mkdirSync(path.dirname(exclude), { recursive: true });
    const lines = fs.readFileSync(exclude, { encoding: "utf8", flag: "a+" }).split(/\r?\n/);
    if (!lines.includes(rule)) fs.appendFileSync(exclude, `${lines.at(-1) ? "\n" : ""}${rule}\n`);
  } catch {
    // A sandbox may keep this file closed, and the first rule still holds.
  }
}

/**
 * Reconnects a worktree with its repository after the project was moved or copied. `git worktree repair` will not do:
 * run in a copy, it takes the original's worktrees away from the original.
 */
export function reconnectWorktree(commonDirectory: string, folder: string): void {
  const pointsAt = recordOf(folder);
  if (!pointsAt) return;
  const record = path.join(commonDirectory, "worktrees", path.basename(pointsAt));
  const isWorktree = path.basename(path.dirname(pointsAt)) === "worktrees";
  if (!isWorktree || record === pointsAt || !fs.existsSync(record)) return;

  const dotGit = path.join(folder, ".git");
  const belongsToOriginal = fs.existsSync(pointsAt) && readPath(path.join(pointsAt, "gitdir")) === dotGit;
  if (belongsToOriginal) return;
  fs.writeFileSync(path.join(record, "gitdir"), `${dotGit}\n`);
  fs.writeFileSync(dotGit, `gitdir: ${record}\n`);
}

/** `git worktree add` locks the worktree while it works, and writes the index last. */
function isHalfMade(folder: string): boolean {
  const record = recordOf(folder);
  return !!record && fs.existsSync(path.join(record, "locked")) && !fs.existsSync(path.join(record, "index"));
}

/** The folder under .git/worktrees that a linked worktree's `.git` file names. */
function recordOf(folder: string): string | undefined {
  return readPath(path.join(folder, ".git"));
}

function readPath(file: string): string | undefined {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return path.resolve(path.dirname(file), fs.readFileSync(file, "utf8").replace("gitdir: ", "").trim());
}

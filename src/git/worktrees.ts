import fs from "node:fs";
import path from "node:path";
import { runRefused } from "../errors";
import { tipOf } from "./branches";
import { git, tryGit } from "./git";

export const WORKTREES = ".worktrees";

export interface CheckoutState {
  /** "(detached)" when on none. */
  branch: string;
  commit: string;
  /** Changed, staged and untracked files. */
  dirty: string[];
}

/** `undefined` when the checkout is gone. */
export function checkoutState(folder: string, paths: string[]): CheckoutState | undefined {
  // Without its own .git, git would answer for the repository around the folder.
  if (!fs.existsSync(path.join(folder, ".git"))) return undefined;
  const options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "--untracked-files=normal"];
  const entries = git(folder, ["--no-optional-locks", "status", ...options, "--", ...paths]).split("\0");
  const header = (name: string): string => entries.find((entry) => entry.startsWith(name))?.slice(name.length) ?? "";
  const dirty = entries.flatMap((entry) => entry.match(/^(?:\? |1 (?:\S+ ){7}|u (?:\S+ ){9})(.+)$/s)?.[1] ?? []);
  return { branch: header("# branch.head "), commit: header("# branch.oid "), dirty };
}

export function worktreeFolder(repository: string, name: string): string {
  return path.join(repository, WORKTREES, name);
}

/** Makes or reuses `.worktrees/<name>` on `branch`, which starts at `start` if it is new. */
export function ensureWorktree(repository: string, name: string, branch: string, start: string): string {
  const folder = worktreeFolder(repository, name);
  const found = checkoutState(folder, []);
  if (found?.branch === branch) return ignored(folder);
  if (found) throw runRefused(`${folder} is on ${found.branch}. Switch it to ${branch}, or move it away.`);
  // Clears git's record of this one worktree, if its folder was deleted.
  if (!fs.existsSync(folder)) tryGit(repository, ["worktree", "remove", folder]);
  const target = tipOf(repository, branch) ? [folder, branch] : ["-b", branch, folder, start];
  git(repository, ["worktree", "add", "--quiet", ...target]);
  return ignored(folder);
}

/** Merges a branch into a checkout, or leaves the checkout as it was and says what went wrong. */
export function mergeInto(folder: string, branch: string): string | undefined {
  const isMerging = (): boolean => tryGit(folder, ["rev-parse", "--verify", "--quiet", "MERGE_HEAD"]).ok;
  // Aborting that one would throw away what someone has resolved.
  if (isMerging()) return "An earlier merge is not finished.";
  const options = ["--ff", "--no-edit", "--no-autostash", "-m", `Merge branch '${branch}'`];
  const { ok, stdout, stderr } = tryGit(folder, ["merge", ...options, `refs/heads/${branch}`]);
  if (ok) return undefined;
  if (isMerging()) git(folder, ["merge", "--abort"]);
  return stdout.match(/^CONFLICT.*/gm)?.join("\n") ?? (stderr.trim() || stdout.trim());
}

/** A folder that ignores itself changes no tracked file, and nothing under .git. */
function ignored(worktree: string): string {
  const rules = path.join(path.dirname(worktree), ".gitignore");
  if (!fs.existsSync(rules)) fs.writeFileSync(rules, "*\n");
  return worktree;
}

import fs from "node:fs";
import path from "node:path";
import { git, tryGit } from "./git";
import { checkOutSubmodules, submodulesOf } from "./submodules";
import { listWorktrees } from "./worktrees";

const PREFIX = "board-checkout-";

/** Gives `use` a checkout of a commit that holds only committed files, and removes it afterwards. */
export async function inFreshCheckout<T>(
  repository: string,
  commit: string,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = folderForCheckout(repository);
  try {
    checkOutFresh(repository, commit, folder);
    return await use(folder);
  } finally {
    removeFreshCheckout(folder);
  }
}

export function folderForCheckout(repository: string): string {
  // Outside the repository, so that Node does not find the main checkout's node_modules in a parent folder.
  const temporary = fs.realpathSync(process.getBuiltinModule("node:os").tmpdir());
  const isInRepository = `${temporary}${path.sep}`.startsWith(`${repository}${path.sep}`);
  return fs.mkdtempSync(path.join(isInRepository ? path.dirname(repository) : temporary, PREFIX));
}

export function checkOutFresh(repository: string, commit: string, folder: string): void {
  // A clone and not a worktree, which would write under .git, where a sandbox forbids it.
  git(folder, ["clone", "--quiet", "--shared", "--no-checkout", "--template=", "--origin=origin", repository, "."]);

  const checkOut = ["-c", "checkout.workers=0", "checkout", "--quiet", "--detach", commit];
  if (!tryGit(folder, checkOut).ok) {
    // The clone of a shallow repository shares no objects, and so lacks a commit that is on no branch.
    git(folder, ["-c", "protocol.version=2", "fetch", "--quiet", "origin", commit]);
    git(folder, checkOut);
  }
  if (submodulesOf(folder).length > 0)
    checkOutSubmodules(
      folder,
      listWorktrees(repository).map((worktree) => worktree.folder),
    );
}

export function removeFreshCheckout(folder: string): void {
  try {
    if (path.basename(folder).startsWith(PREFIX)) fs.rmSync(folder, { recursive: true, force: true });
  } catch {
    // A check may leave files that we cannot delete, as from a container. Its result stands all the same.
  }
}

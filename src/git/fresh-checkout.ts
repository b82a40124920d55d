import fs from "node:fs";
import path from "node:path";
import { commitOf } from "./branches";
import { git } from "./git";
import { checkOutSubmodules } from "./submodules";
import { listWorktrees } from "./worktrees";

const PREFIX = "board-checkout-";

/**
 * Gives `use` a checkout of a commit that holds only committed files, and removes it afterwards. `onMade` hears of the
 * folder first, so that a caller can note it for `removeFreshCheckout`, in case the process is killed.
 */
export async function inFreshCheckout<T>(
  repository: string,
  commit: string,
  use: (folder: string) => Promise<T>,
  onMade?: (folder: string) => void,
): Promise<T> {
  // Outside the repository, so that Node does not find the main checkout's node_modules in a parent folder.
  const temporary = fs.realpathSync(process.getBuiltinModule("node:os").tmpdir());
  const isInRepository = `${temporary}${path.sep}`.startsWith(`${repository}${path.sep}`);
  const folder = fs.mkdtempSync(path.join(isInRepository ? path.dirname(repository) : temporary, PREFIX));
  try {
    onMade?.(folder);

    // A clone and not a worktree, which would write under .git, where a sandbox forbids it.
    git(folder, ["clone", "--quiet", "--shared", "--no-checkout", "--template=", "--origin=origin", repository, "."]);
    // The clone of a shallow repository shares no objects, and so lacks a commit that is on no branch.
    if (!commitOf(folder, commit)) git(folder, ["-c", "protocol.version=2", "fetch", "--quiet", "origin", commit]);
    git(folder, ["checkout", "--quiet", "--detach", commit]);
    checkOutSubmodules(
      folder,
      listWorktrees(repository).map((worktree) => worktree.folder),
    );

    return await use(folder);
  } finally {
    removeFreshCheckout(folder);
  }
}

export function removeFreshCheckout(folder: string): void {
  try {
    if (path.basename(folder).startsWith(PREFIX)) fs.rmSync(folder, { recursive: true, force: true });
  } catch {
    // A check may leave files that we cannot delete, as from a container. Its result stands all the same.
  }
}

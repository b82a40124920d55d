import path from "node:path";
import { bestEffort, disk } from "../disk/disk";

/** A git checkout, read from its files: starting git would cost more than a whole command. */
export interface Checkout {
  top: string;
  /** The top of the main checkout. A bare repository has none, so its own folder stands in. */
  main: string;
  /** The git folder that all worktrees share. */
  commonDirectory: string;
}

export function findCheckout(folder: string): Checkout | undefined {
  for (const top of foldersUpFrom(folder)) {
    const dotGit = path.join(top, ".git");
    const entry = bestEffort(() => disk.stat(dotGit));
    if (!entry) continue;
    const pointer = entry.isDirectory() ? undefined : readLine(dotGit)?.match(/^gitdir: (.+)/)?.[1];
    const gitDirectory = path.resolve(top, pointer ?? dotGit);
    const shared = pointer && readLine(path.join(gitDirectory, "commondir"));
    if (!shared) return { top, main: top, commonDirectory: gitDirectory };
    const commonDirectory = path.resolve(gitDirectory, shared);
    return { top, main: mainCheckoutOf(commonDirectory), commonDirectory };
  }
  return undefined;
}

export function linkedWorktrees({ commonDirectory }: Checkout): string[] {
  const records = path.join(commonDirectory, "worktrees");
  return (bestEffort(() => disk.list(records)) ?? []).flatMap((name) => {
    const dotGit = readLine(path.join(records, name, "gitdir"));
    return dotGit ? [path.dirname(path.resolve(records, name, dotGit))] : [];
  });
}

export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

function mainCheckoutOf(commonDirectory: string): string {
  if (path.basename(commonDirectory) === ".git") return path.dirname(commonDirectory);
  // A submodule's git folder names its checkout in core.worktree.
  const checkout = readLine(path.join(commonDirectory, "config"))?.match(/^\s*worktree = (.+)$/m)?.[1];
  return path.resolve(commonDirectory, checkout ?? ".");
}

function readLine(file: string): string | undefined {
  return bestEffort(() => disk.read(file).toString().trim());
}

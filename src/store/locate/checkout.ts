import path from "node:path";
import { bestEffort, disk, replaceFile } from "../disk/disk";
import { BOARD_DIRECTORY } from "./layout";

/** A git checkout, read from its files: starting git would cost more than a whole command. */
export interface Checkout {
  top: string;
  /** The top of the main checkout. A bare repository has none: the folder whose `.git` leads to it stands in, else its own. */
  main: string;
  /** The git folder that all worktrees share. */
  commonDirectory: string;
  /** Its `.git` file names a folder that is gone, as after the main checkout was moved. */
  isCutOff?: true;
}

/** In the shared git folder: the way to the main checkout, which git itself does not note after `--separate-git-dir`. */
const MAIN_CHECKOUT_NOTE = "warlock-main-checkout";

export function findCheckout(folder: string): Checkout | undefined {
  // A `.git` in a board, or in its `cursors` folder, is a decoy that only keeps `git clean` away.
  const isInBoard = (above: string): boolean => isBoardFolder(above) || isBoardFolder(path.dirname(above));
  const top = foldersUpFrom(folder).find((above) => entryAt(`${above}/.git`) && !isInBoard(above));
  if (top === undefined) return undefined;

  const gitDirectory = gitDirectoryOf(top);
  if (gitDirectory === path.join(top, ".git")) return { top, main: top, commonDirectory: gitDirectory };
  if (!entryAt(gitDirectory)) return cutOffWorktree(top, gitDirectory);

  const shared = readLine(path.join(gitDirectory, "commondir"));
  if (!shared) return { top, main: top, commonDirectory: gitDirectory };
  const commonDirectory = path.resolve(gitDirectory, shared);
  return { top, main: mainCheckoutOf(commonDirectory), commonDirectory };
}

/** Whether `main` only stands in for a main checkout, so that git cannot work on files there. */
export function isBare({ main, commonDirectory }: Checkout): boolean {
  return main === commonDirectory || configValue(commonDirectory, "bare") === "true";
}

/** The checkout of which this one is a submodule. */
export function superprojectOf({ main, commonDirectory }: Checkout): Checkout | undefined {
  const outer = findCheckout(path.dirname(main));
  return outer && isInside(outer.commonDirectory, path.dirname(commonDirectory)) ? outer : undefined;
}

export function linkedWorktrees({ commonDirectory }: Checkout): string[] {
  const records = path.join(commonDirectory, "worktrees");
  return (bestEffort(() => disk.list(records)) ?? []).flatMap((name) => {
    const dotGit = readLine(path.join(records, name, "gitdir"));
    return dotGit ? [path.dirname(path.resolve(records, name, dotGit))] : [];
  });
}

/** Tells linked worktrees where the main checkout is, if they could not find it otherwise. */
export function noteMainCheckout({ main, commonDirectory, isCutOff }: Checkout): void {
  if (isCutOff || commonDirectory === path.join(main, ".git") || mainCheckoutOf(commonDirectory) === main) return;
  replaceFile(path.join(commonDirectory, MAIN_CHECKOUT_NOTE), `${path.relative(commonDirectory, main)}\n`);
}

/** The main checkout that a separate git folder had is no longer where it was noted. */
export function hasLostMainCheckout({ main, commonDirectory }: Checkout): boolean {
  return main === commonDirectory && entryAt(path.join(commonDirectory, MAIN_CHECKOUT_NOTE)) !== undefined;
}

export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

export function isBoardFolder(folder: string): boolean {
  return folder.endsWith(path.normalize(`/${BOARD_DIRECTORY}`));
}

/** Where a checkout's `.git` leads, whether it is a folder, a link or a `gitdir:` file. */
function gitDirectoryOf(top: string): string {
  const dotGit = path.join(top, ".git");
  if (entryAt(dotGit)?.isDirectory() !== false) return dotGit;
  const target = path.resolve(top, readLine(dotGit)?.match(/^gitdir: (.+)/)?.[1] ?? dotGit);
  return bestEffort(() => disk.realPath(target)) ?? target;
}

function mainCheckoutOf(commonDirectory: string): string {
  const leadsHere = (way: string | undefined): string | undefined => {
    const top = way && path.resolve(commonDirectory, way);
    return top && gitDirectoryOf(top) === commonDirectory ? top : undefined;
  };
  return (
    leadsHere(readLine(path.join(commonDirectory, MAIN_CHECKOUT_NOTE))) ??
    // `p/.git` itself, or `p/.bare` with a file `p/.git` that names it.
    leadsHere("..") ??
    // A submodule.
    leadsHere(configValue(commonDirectory, "worktree")) ??
    commonDirectory
  );
}

/** A worktree inside its project moves along with it, and the project still has the worktree's record. */
function cutOffWorktree(top: string, lostDirectory: string): Checkout {
  const outer = findCheckout(path.dirname(top));
  const isItsProject = outer && entryAt(path.join(outer.commonDirectory, "worktrees", path.basename(lostDirectory)));
  return isItsProject ? { ...outer, top } : { top, main: top, commonDirectory: lostDirectory, isCutOff: true };
}

/** A key of the `core` section. A sparse checkout moves some of them to `config.worktree`. */
function configValue(commonDirectory: string, key: "bare" | "worktree"): string | undefined {
  const text = ["config.worktree", "config"].map((name) => readLine(path.join(commonDirectory, name))).join("\n");
  return text.match(new RegExp(`^\\s*${key} = "?(.+?)"?$`, "m"))?.[1];
}

function entryAt(file: string): ReturnType<typeof disk.stat> {
  return bestEffort(() => disk.stat(file));
}

function readLine(file: string): string | undefined {
  return bestEffort(() => disk.read(file).toString().trim());
}

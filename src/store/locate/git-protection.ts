import path from "node:path";
import { errnoOf, messageOf } from "../../errors";
// biome-ignore lint/style/noRestrictedImports: only git can read its index, and it is asked once for each board.
import { tryGit } from "../../git/git";
import { disk, ignoring, makeFolders, replaceFile } from "../disk/disk";
import type { Board } from "./board";
import { type Checkout, findCheckout, isInside, noteMainCheckout } from "./checkout";
import { BOARD_FILE, CURSORS, MACHINE_STATE } from "./layout";

// `.gitignore` is not enough: an older branch lacks its line, and `git clean -fdx` deletes what is ignored. So there are
// two more guards. `.git/info/exclude` holds on every branch. And `git clean` and `git stash --all` pass over a nested
// repository, so the folder to keep gets a decoy: the least that git takes for one.

const EXCLUDE_COMMENT = "# Agent hand-offs (board init --track lets them in)";
/** Bare, or a `git clean` typed inside the board would take the board for the decoy's checkout, and empty it. */
const DECOY_CONFIG =
  "# No real repository: it keeps `git clean` away from this folder.\n[core]\n\trepositoryformatversion = 0\n\tbare = true\n";
const DECOY_FILES = { config: DECOY_CONFIG, HEAD: "ref: refs/heads/main\n" };
const DECOY_FOLDERS = ["objects", "refs"];

/** Why git could still take the board, in words that follow "The board". */
export interface Exposure {
  problem: string;
  remedy: string;
}

const COMMITTED_BY_HAND: Exposure = {
  problem: "is in git though it is not a tracked board, so a checkout can hide mail or free a number",
  remedy: "Run `board init --track` to keep it in git, or take it out with `git rm -r --cached .warlock/board`.",
};

/**
 * Keeps a default board out of git's reach, and of a tracked one only this machine's own state. When all is in place,
 * this costs a few `stat` calls and one small read. It never throws for a file, since a read-only board must open.
 */
export function protectFromGit(board: Board, isNew = false): Exposure | undefined {
  const checkout = findCheckout(board.project);
  try {
    if (board.tracked) {
      removeDecoy(board.directory);
      addDecoy(board, `${CURSORS}/.git`);
    } else {
      if (checkout && !isNew && isCommittedByHand(board)) return COMMITTED_BY_HAND;
      addDecoy(board, ".git");
    }

    // A sandbox may show an empty `.git` where there is no repository.
    if (!checkout || !disk.stat(`${checkout.commonDirectory}/HEAD`)) return undefined;
    updateExcludeFile(board, checkout);
    noteMainCheckout(checkout);
    return undefined;
  } catch (error) {
    if (errnoOf(error) === undefined) throw error;
    return {
      problem: `is not fully protected from git commands (${messageOf(error)})`,
      remedy: "Run any `board` command once where it may write there, such as outside the sandbox.",
    };
  }
}

/** Someone who commits the board without `init --track` would not notice that new items stay out of their commits. */
function isCommittedByHand({ directory, project }: Board): boolean {
  if (disk.stat(`${directory}/.git`)) return false;
  // First, so that a read-only board does not start git at every call.
  disk.checkWritable(directory);
  return tryGit(project, ["ls-files", "--", `${path.relative(project, directory)}/${BOARD_FILE}`]).stdout !== "";
}

/** Adds only what is missing, so a real repository in that place stays as it is. */
function addDecoy({ directory }: Board, decoy: string): void {
  for (const [name, text] of Object.entries(DECOY_FILES)) {
    const file = `${directory}/${decoy}/${name}`;
    // A full disk or a power cut may have left only its start.
    if ((disk.stat(file)?.size ?? 0) >= text.length || !text.startsWith(readOrEmpty(file))) continue;
    makeFolders(directory, decoy);
    ignoring("ENOENT", () => disk.remove(file));
    ignoring("EEXIST", () => disk.createExclusively(file, text));
  }
  for (const name of DECOY_FOLDERS) makeFolders(`${directory}/${decoy}`, name);
}

function removeDecoy(folder: string): void {
  const decoy = `${folder}/.git`;
  if (!disk.stat(decoy) || !DECOY_CONFIG.startsWith(readOrEmpty(`${decoy}/config`))) return;

  // The config goes last, since it is what shows that the folder is ours.
  for (const name of DECOY_FOLDERS) ignoring("ENOENT", () => disk.removeFolder(`${decoy}/${name}`));
  for (const name of ["HEAD", "config"]) ignoring("ENOENT", () => disk.remove(`${decoy}/${name}`));
  ignoring("ENOENT", () => disk.removeFolder(decoy));
}

function updateExcludeFile({ directory, tracked }: Board, { top, commonDirectory }: Checkout): void {
  if (isInside(commonDirectory, directory)) return;
  const file = `${commonDirectory}/info/exclude`;
  const text = readOrEmpty(file);
  const lines = text.split(/(?<=\n)/);

  const place = path.relative(top, directory).replaceAll(path.sep, "/");
  // In a pattern these characters are special, and a line break can only be matched by `?`.
  const boardRule = Buffer.from(`/${place.replace(/[\\*?[]/g, "\\$&").replace(/[\r\n]/g, "?")}`).toString("latin1");
  const wanted = tracked ? MACHINE_STATE.map((pattern) => `${boardRule}/${pattern}`) : [boardRule];
  const kept = lines.filter((line) => !tracked || line.trimEnd() !== boardRule);
  const missing = [EXCLUDE_COMMENT, ...wanted].filter((rule) => !kept.some((line) => line.trimEnd() === rule));
  if (missing.length === 0 && kept.length === lines.length) return;

  makeFolders(commonDirectory, "info");
  const before = kept.join("").replace(/[^\n]$/, "$&\n");
  const bytes = Buffer.from(before + missing.map((rule) => `${rule}\n`).join(""), "latin1");
  // Appended where that is enough, so that a power cut cannot cost the user's own lines.
  if (kept.length === lines.length) disk.append(file, bytes.subarray(text.length));
  else replaceFile(ignoring("ENOENT", () => disk.realPath(file)) ?? file, bytes);
}

/** Latin-1 maps each byte to itself, so the user's own lines come through whole in any encoding. */
function readOrEmpty(file: string): string {
  return ignoring("ENOENT", () => disk.read(file).toString("latin1")) ?? "";
}

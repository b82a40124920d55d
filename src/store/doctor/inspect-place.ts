import fs from "node:fs";
import path from "node:path";
import { errnoOf, messageOf, WarlockError } from "../../errors";
import { bestEffort, disk, ignoring, makeFolders, randomName } from "../disk/disk";
import { decodeText } from "../disk/text";
import { ITEMS } from "../items/item-files";
import { stagedPath } from "../journal/finish";
import { NO_HARD_LINKS, USE_LOCAL_DISK } from "../journal/publish";
import type { Snapshot } from "../journal/snapshot";
import { checkTargets } from "../journal/targets";
import type { Board } from "../locate/board";
import { findCheckout, linkedWorktrees } from "../locate/checkout";
import { protectFromGit } from "../locate/git-protection";
import { BOARD_DIRECTORY, BOARD_FILE, CURSORS, JOURNAL, STAGING, TIMES } from "../locate/layout";
import { inboxOf, inboxOwners } from "../mail/inbox-files";
import { eventsOf, RUNS } from "../runs/run-events";
import { readLive } from "../runs/run-files";
import { type Finding, findingFrom } from "./problems";

const SEARCH_DEPTH = 6;
const NOT_SEARCHED = [".git", ".warlock", "node_modules"];

/** Whether the board can be written and watched, is safe from git, and is the project's only board. */
export function inspectPlace(snapshot: Snapshot): Finding[] {
  const { board } = snapshot;
  const unwritable = unwritableFolders(snapshot);
  const exposure = protectFromGit(board);
  // Both of these need to write, so they would only repeat that a folder cannot be written.
  const others = (): Finding[] => [
    ...withoutHardLinks(board),
    ...(exposure ? [{ file: board.shownDirectory, ...exposure }] : []),
  ];
  return [...(unwritable.length > 0 ? unwritable : others()), ...unwatchable(board), ...otherBoards(board)];
}

/** Makes a link as a transaction does, since only trying tells whether a file system allows it. */
function withoutHardLinks(board: Board): Finding[] {
  // Slot 0 is always finished, so any transaction sweeps these away if this command is killed.
  const [file, link] = [1, 2].map(() => stagedPath(board, `0-${randomName()}`)) as [string, string];
  try {
    makeFolders(board.directory, STAGING);
    disk.createExclusively(file, "");
    ignoring("ENOENT", () => disk.link(file, link));
    return [];
  } catch (error) {
    const errno = errnoOf(error);
    if (errno === undefined) throw error;
    const finding = NO_HARD_LINKS.includes(errno)
      ? { problem: `is on a file system without hard links (${errno}), so nothing can change`, remedy: USE_LOCAL_DISK }
      : { problem: `cannot be written (${errno})`, remedy: "Clear that cause, such as a full disk." };
    return [{ file: board.shownDirectory, ...finding }];
  } finally {
    for (const made of [file, link]) bestEffort(() => disk.remove(made));
  }
}

function unwritableFolders(snapshot: Snapshot): Finding[] {
  const { board } = snapshot;
  const numbered = [ITEMS, ...inboxOwners(snapshot).map(inboxOf)].flatMap(({ folder }) => [folder, `${folder}/.seq`]);
  const runs = [RUNS, ...readLive(snapshot).flatMap(({ item }) => [`${RUNS}/${item}`, eventsOf(item).folder])];
  const inspect = (folder: string): Finding[] => {
    const file = folder === "." ? board.shownDirectory : snapshot.shown(folder);
    try {
      checkTargets(board, [`${folder}/new`]);
      return [];
    } catch (error) {
      if (error instanceof WarlockError) return [findingFrom(file, error, "Move it out of the board.")];
      const remedy = `Give this user write access to ${path.join(board.directory, folder)}; in a sandbox, add it to the writable folders.`;
      return [{ file, problem: `cannot be written (${errnoOf(error)})`, remedy }];
    }
  };
  const whole = inspect(".");
  return whole.length > 0 ? whole : [JOURNAL, STAGING, TIMES, CURSORS, ...numbered, ...runs].flatMap(inspect);
}

function unwatchable(board: Board): Finding[] {
  try {
    fs.watch(board.directory).close();
    return [];
  } catch (error) {
    const remedy =
      "Waits still work, by polling. For prompt ones, raise fs.inotify.max_user_instances and max_user_watches, or use a local disk.";
    return [{ file: board.shownDirectory, problem: `cannot be watched (${messageOf(error)})`, remedy }];
  }
}

function otherBoards(board: Board): Finding[] {
  const checkout = findCheckout(board.project);
  const worktrees = checkout ? linkedWorktrees(checkout) : [];
  const roots = new Set([
    checkout?.main ?? board.project,
    ...worktrees,
    ...(checkout ? [checkout.commonDirectory] : []),
  ]);
  // A worktree's copy of a tracked board is the same board, and commands there use the main checkout's.
  const copies = [checkout?.main ?? board.project, ...worktrees].map((top) =>
    path.join(top, path.relative(checkout?.top ?? top, board.project)),
  );
  const isCopy = (project: string): boolean => copies.includes(project) && birthOf(project) === birthOf(board.project);
  // A bare repository may hold a board, but its thousands of folders are not worth a search.
  const depthIn = (root: string): number => (root === checkout?.commonDirectory ? 0 : SEARCH_DEPTH);
  return [...new Set([...roots].flatMap((root) => projectsUnder(root, depthIn(root))))]
    .filter((project) => project !== board.project && !isCopy(project))
    .map((project) => ({
      file: path.relative(board.cwd, path.join(project, BOARD_DIRECTORY)).replaceAll(path.sep, "/"),
      problem: "is a second board, whose agents do not see this one's mail",
      remedy: "Carry over what you need and delete it, or give every agent the same WARLOCK_BOARD_ROOT.",
    }));
}

function projectsUnder(folder: string, depth: number, isRoot = true): string[] {
  const entries = bestEffort(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  // Another repository is another project, and a worktree is searched as a root of its own.
  if (!isRoot && entries.some(({ name }) => name === ".git")) return [];
  const below = entries.filter((entry) => depth > 0 && entry.isDirectory() && !NOT_SEARCHED.includes(entry.name));
  return [
    ...(entries.some(({ name }) => name === ".warlock") && boardFileText(folder) !== undefined ? [folder] : []),
    ...below.flatMap(({ name }) => projectsUnder(path.join(folder, name), depth - 1, false)),
  ];
}

function boardFileText(project: string): string | undefined {
  return bestEffort(() => decodeText(disk.read(path.join(project, BOARD_DIRECTORY, BOARD_FILE))) ?? "");
}

function birthOf(project: string): string | undefined {
  return boardFileText(project)?.match(/"createdAt"\s*:\s*"([^"]*)"/)?.[1];
}

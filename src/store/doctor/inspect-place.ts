import fs from "node:fs";
import path from "node:path";
import { errnoOf, messageOf, WarlockError } from "../../errors";
import { bestEffort, disk } from "../disk/disk";
import { decodeText } from "../disk/text";
import { ITEMS } from "../items/item-files";
import { JOURNAL, STAGING } from "../journal/journal";
import type { Snapshot } from "../journal/snapshot";
import { checkTargets } from "../journal/targets";
import type { Board } from "../locate/board";
import { findCheckout, linkedWorktrees } from "../locate/checkout";
import { BOARD_DIRECTORY, MARKER } from "../locate/locate";
import { CURSORS, inboxOf, inboxOwners } from "../mail/inbox-files";
import { type Finding, findingFrom } from "./problems";

const SEARCH_DEPTH = 6;
const NOT_SEARCHED = [".git", ".warlock", "node_modules"];

/** Whether the board's folders can be written and watched, and whether it is the project's only board. */
export function inspectPlace(snapshot: Snapshot): Finding[] {
  return [...unwritableFolders(snapshot), ...unwatchable(snapshot.board), ...otherBoards(snapshot.board)];
}

function unwritableFolders(snapshot: Snapshot): Finding[] {
  const { board } = snapshot;
  const numbered = [ITEMS, ...inboxOwners(snapshot).map(inboxOf)].flatMap(({ folder }) => [folder, `${folder}/.seq`]);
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
  return whole.length > 0 ? whole : [JOURNAL, STAGING, CURSORS, ...numbered].flatMap(inspect);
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
  const roots = new Set([checkout?.main ?? board.project, ...worktrees]);
  // A worktree's copy of a tracked board is the same board, and commands there use the main checkout's.
  const copies = worktrees.map((top) => path.join(top, path.relative(checkout?.top ?? top, board.project)));
  const isCopy = (project: string): boolean => copies.includes(project) && birthOf(project) === birthOf(board.project);
  return [...roots]
    .flatMap((root) => projectsUnder(root, SEARCH_DEPTH))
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
    ...(entries.some(({ name }) => name === ".warlock") && markerText(folder) !== undefined ? [folder] : []),
    ...below.flatMap(({ name }) => projectsUnder(path.join(folder, name), depth - 1, false)),
  ];
}

function markerText(project: string): string | undefined {
  return bestEffort(() => decodeText(disk.read(path.join(project, BOARD_DIRECTORY, MARKER))) ?? "");
}

function birthOf(project: string): string | undefined {
  return markerText(project)?.match(/"createdAt"\s*:\s*"([^"]*)"/)?.[1];
}

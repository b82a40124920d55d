import fs from "node:fs";
import path from "node:path";
import { someOf } from "../../core/counted";
import { operation } from "../../core/operation";
import { landedIn } from "../../core/rules/landing";
import { shellWord } from "../../core/shell-word";
import { optional } from "../../fields/field";
import { agentName, itemId } from "../../fields/values";
import { commitOf, forkPoint, tipOf } from "../../git/branches";
import { git, gitList, tryGit } from "../../git/git";
import { submodulesOf } from "../../git/submodules";
import { checkoutState, ignoredFiles, worktreeFolder } from "../../git/worktrees";
import { bestEffort } from "../../store/disk/disk";
import { readItem } from "../../store/items/item-files";
import { readBoard } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { isInside } from "../../store/locate/checkout";
import { findRun, isLive, readItemOf, readLive } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { checkoutOf } from "../config/config";
import { pruneLocalFiles } from "../gates/logs";
import { remadeFilesNote } from "../landing/land";
import { TaskBranch } from "../task-branch";

/** A worktree and branch that the board made. */
export interface Leftover {
  item: number;
  worktree: string;
  branch: string;
}

export interface CleanResult {
  removed: Leftover[];
  kept: (Leftover & { reason: string })[];
}

/** `board/3`, `board/3-2` where that name was taken, and `board/3-fix-1`. */
const BOARD_BRANCH = /^board\/((\d+)(?:-\d+|(-fix-\d+))?)$/;

const CLEAN_FIELDS = {
  id: optional(itemId()),
  assignee: optional(agentName("assignee"), "only this agent's items"),
};

/** Removes the worktrees and branches that the board made for work which is now on the base. */
export const cleanRuns = operation(CLEAN_FIELDS, (board, { id, assignee }): CleanResult => {
  const snapshot = readBoard(board);
  if (id !== undefined) readItem(snapshot, id);
  const { main: repository } = checkoutOf(board);
  const result: CleanResult = { removed: [], kept: [] };

  for (const branch of gitList(repository, ["for-each-ref", "--format=%(refname:strip=2)", "refs/heads/board/"])) {
    const [, name = "", number, isFix] = branch.match(BOARD_BRANCH) ?? [];
    const run = number ? snapshot.tolerating(() => findRun(snapshot, Number(number))) : undefined;
    const worktree = worktreeFolder(repository, name);
    if (!run || isLive(run) || (!isFix && run.worktree !== worktree) || (id ?? run.item) !== run.item) continue;
    if (assignee && snapshot.tolerating(() => readItemOf(snapshot, run))?.assignee !== assignee) continue;

    // A sandbox may have ended the worker before it removed its last checkout.
    pruneLocalFiles(board, run);

    const leftover = { item: run.item, worktree, branch };
    new TaskBranch(board, { ...run, worktree }).reconnect();
    const reason = reasonToKeep(board, run, leftover) ?? remove(repository, leftover);
    if (reason) result.kept.push({ ...leftover, reason });
    else result.removed.push(leftover);
  }
  return result;
});

function reasonToKeep(board: Board, run: Run, { worktree, branch: name }: Leftover): string | undefined {
  const { repository, base, item } = run;
  const branch = new TaskBranch(board, { ...run, worktree, branch: name });
  const [tip, bases] = [branch.tip(), branch.bases()];
  if (!tip || bases.length === 0) return `its work is not on ${base}`;

  const isProven = name === run.branch && tip === run.commit;
  const work = { commit: tip, fork: forkPoint(repository, tip, bases), landed: isProven ? run.landed : undefined };
  if (!bases.some((baseTip) => landedIn(board, work, baseTip))) {
    const isGivenUp = name !== run.branch || run.status === "reset";
    const drop = `git worktree remove ${shellWord(worktree)}; git branch -D ${name}`;
    return `its work is not on ${base}${isGivenUp ? ` (to drop it: ${drop})` : ""}`;
  }
  if (readLive(readBoard(board)).some((other) => other.worktree === worktree)) return "another run works in it";
  if (isInside(worktree, board.cwd)) return "this command runs in it";

  const checkout = checkoutState(worktree, []);
  if (!checkout) return undefined;
  if (checkout.branch !== name) return `it is on ${checkout.branch}`;
  if (checkout.dirty.length > 0) return `it has uncommitted changes: ${someOf(checkout.dirty)}`;

  const remade = new Set(remadeFilesNote(board, item).read()?.split("\0"));
  const onlyHere = ignoredFiles(worktree, [], { byFolder: true }).filter(
    (file) => !remade.has(file) && !isCopy(path.join(worktree, file), path.join(repository, file)),
  );
  if (onlyHere.length > 0) return `it has ignored files that exist nowhere else: ${someOf(onlyHere)}`;

  // A worktree's submodules are clones of their own, which go with it.
  const changed = branch.files(run.fork ?? work.fork, tip);
  const lacksCommit = ({ path: folder }: { path: string }): boolean =>
    changed.includes(folder) &&
    !commitOf(path.join(repository, folder), git(repository, ["rev-parse", `${tip}:${folder}`]).trim());
  const submodule = submodulesOf(worktree).find(lacksCommit);
  return submodule && `only it has the new commits of the submodule ${submodule.path}`;
}

/** The main checkout has the same file, such as .env, or a folder of the same name, such as node_modules. */
function isCopy(file: string, original: string): boolean {
  const entry = fs.lstatSync(file);
  if (!entry.isFile()) return entry.isSymbolicLink() || fs.existsSync(original);
  return bestEffort(() => fs.readFileSync(file).equals(fs.readFileSync(original))) === true;
}

/** Says why, if git will not. */
function remove(repository: string, { worktree, branch }: Leftover): string | undefined {
  // Without --force, git refuses any worktree that has submodules. `reasonToKeep` has looked for changes.
  const removal = tryGit(repository, ["worktree", "remove", "--force", worktree], { mustFinish: true });
  if (!removal.ok && fs.existsSync(worktree)) return removal.stderr.trim();
  const deletion = tryGit(repository, ["branch", "--quiet", "--delete", "--force", branch], { mustFinish: true });
  return deletion.ok || !tipOf(repository, branch) ? undefined : deletion.stderr.trim();
}

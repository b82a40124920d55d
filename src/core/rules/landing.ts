import path from "node:path";
import { commitOf, isAncestor, tipsOf } from "../../git/branches";
import { tryGit } from "../../git/git";
import { commitThatBrought } from "../../git/work";
import { bestEffort } from "../../store/disk/disk";
import type { BoardItem } from "../../store/items/item-format";
import { LocalFile } from "../../store/local/local-files";
import type { Board } from "../../store/locate/board";
import { findCheckout, isInside } from "../../store/locate/checkout";
import type { BoardItemWork } from "../../store/runs/item-run-format";
import { type ItemLookup, listIds } from "./dependencies";
import { baseBranchOf } from "./flows";
import { reviewedCommit } from "./history";

// Whether an item's work is on the base branch. Approved and landed are two facts: a pull request is one without the other.

export interface Landing {
  base: string;
  isLanded: boolean;
  /** The base's commit that brought the work in. */
  commit?: string | undefined;
  pr?: string | undefined;
}

/** What git last said about a commit's work, and for which tips of the base. */
type Answers = Record<string, { tips: string; landed?: string | undefined } | undefined>;

/**
 * For one view, the landing of each item whose run has proven its work. Git is asked only about work that was left for
 * someone else to merge, and only when the base has moved since it was last asked.
 */
export function landingsOn(board: Board): (item: BoardItem) => Landing | undefined {
  const cache = new LocalFile(board, "landings.json");
  const tipsByBase = new Map<string, string[]>();
  let answers: Answers | undefined;

  // A base that has only grown still holds what it held. So after a pull, 500 merged items cost one question, not 500.
  const grownSince = new Map<string, boolean>();
  const hasOnlyGrown = (oldTips: string, tips: string[]): boolean => {
    if (oldTips === tips.join()) return true;
    const key = `${oldTips} ${tips}`;
    const isKept = (old: string): boolean => tips.some((tip) => isAncestor(repositoryOf(board), old, tip));
    if (!grownSince.has(key)) grownSince.set(key, oldTips.split(",").every(isKept));
    return grownSince.get(key) === true;
  };

  const askGit = (work: BoardItemWork): string | undefined => {
    const tips = tipsByBase.get(work.base) ?? tipsOf(repositoryOf(board), work.base);
    tipsByBase.set(work.base, tips);

    answers ??= readAnswers(cache);
    const known = answers[work.commit];
    if (known?.tips === tips.join()) return known.landed;
    if (known?.landed && hasOnlyGrown(known.tips, tips)) return known.landed;

    const landed = tips.map((tip) => landedIn(board, work, tip)).find(Boolean);
    // All that still holds is dated to these tips too, so that the next view has one old date to ask about.
    for (const other of Object.values(answers)) {
      if (other?.landed && hasOnlyGrown(other.tips, tips)) other.tips = tips.join();
    }
    answers[work.commit] = { tips: tips.join(), landed };
    bestEffort(() => cache.replace(JSON.stringify(answers)));
    return landed;
  };

  return (item) => {
    const work = provenWork(item);
    if (!work) return undefined;
    const commit = work.landed ?? (item.run ? undefined : askGit(work));
    return {
      base: work.base,
      isLanded: commit !== undefined,
      ...(commit && { commit }),
      ...(work.pr && { pr: work.pr }),
    };
  };
}

export function landingInWords({ base, isLanded }: Landing, state = "approved"): string {
  return isLanded ? `on ${base}` : `${state}, not on ${base}`;
}

/** Why the item's run cannot start yet: neither the base nor its fetched upstream holds the work of all in `after`. */
export function prerequisiteObjection(board: Board, item: BoardItem, lookUp: ItemLookup): string | undefined {
  const hasCommit = (prerequisite?: BoardItem): unknown => prerequisite && reviewedCommit(prerequisite);
  if (!item.after?.map(lookUp).some(hasCommit)) return undefined;

  const repository = repositoryOf(board);
  const base = baseBranchOf(board, repository) ?? "";
  const missing = tipsOf(repository, base).map((tip) => prerequisitesMissingAt(board, item, lookUp, tip));
  return missing.some((ids) => ids.length === 0) || !missing[0] ? undefined : waitsForWork(item, base, missing[0]);
}

export function waitsForWork({ id }: BoardItem, branch: string, missing: number[]): string {
  return `Item ${id} waits until ${branch} holds the work of ${listIds(missing)}.`;
}

/** The items in `after` whose work the commit `tip` lacks. An item that names no commit which git knows has none. */
export function prerequisitesMissingAt(board: Board, item: BoardItem, lookUp: ItemLookup, tip: string): number[] {
  const repository = repositoryOf(board);
  return (item.after ?? []).filter((id) => {
    const prerequisite = lookUp(id);
    const commit = prerequisite && reviewedCommit(prerequisite);
    if (!commit || !commitOf(repository, commit)) return false;
    const fork = (): string => tryGit(repository, ["merge-base", commit, tip]).stdout.trim() || commit;
    return !landedIn(board, provenWork(prerequisite) ?? { commit, fork: fork() }, tip);
  });
}

/** The commit on the way to `tip` that brought the work in, by a merge, a squash or a rebase. */
export function landedIn(board: Board, work: Omit<BoardItemWork, "base">, tip: string): string | undefined {
  const repository = repositoryOf(board);
  const { fork, commit, landed } = work;
  if (landed && isAncestor(repository, landed, tip)) return landed;
  if (!commitOf(repository, commit)) return undefined;
  const brought = commitThatBrought(repository, { fork, tip: commit }, tip, pathsWithoutBoard(board, repository));
  return brought ?? (isAncestor(repository, commit, tip) ? commit : undefined);
}

/** Pathspecs for everything but the board, which may be committed with the code. */
export function pathsWithoutBoard({ directory }: Board, repository: string): string[] {
  const folder = path.relative(repository, directory).replaceAll(path.sep, "/");
  return isInside(repository, directory) ? [`:(top,literal,exclude)${folder}`] : [];
}

/** An item that was opened again after its run has moved on from that run's work. */
function provenWork(item: BoardItem): BoardItemWork | undefined {
  const { work, state } = item;
  const isCurrent = (state === "approved" || state === "ready-for-review") && reviewedCommit(item) === work?.commit;
  return isCurrent ? work : undefined;
}

function repositoryOf({ project, checkout }: Board): string {
  return (findCheckout(project) ?? checkout)?.main ?? project;
}

function readAnswers(cache: LocalFile): Answers {
  try {
    return { ...JSON.parse(cache.read() ?? "{}") };
  } catch {
    return {};
  }
}

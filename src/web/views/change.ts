import path from "node:path";
import { parsePatch } from "diff";
import { baseBranchOf } from "../../core/rules/flows";
import { latestOffer, latestVerdict } from "../../core/rules/history";
import { diffBaseOf } from "../../core/rules/workplace";
import {
  type ChangedFile,
  changedFiles,
  commitsIn,
  firstLineOf,
  parentOf,
  patchesOfAll,
  patchOfFile,
  type Range,
  type Repository,
} from "../../git/diff";
import { isImplement } from "../../runs/steps/step-types";
import { readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import type { Board } from "../../store/locate/board";
import { findCheckout } from "../../store/locate/checkout";
import { findRun } from "../../store/runs/run-files";
import type { Proof, Run } from "../../store/runs/run-format";
import { Refusal } from "../guards";

/** Beyond these, a file's lines are sent only when the person asks for them. */
const MOST_BYTES_AT_FIRST = { ofFile: 256 * 1024, ofAll: 512 * 1024 };
const CONTEXT_LINES = { some: 3, all: 10_000_000 };

/** What an item has to show, as far as the board's files tell. */
export interface Offer {
  commit: string;
  /** The commit of the latest verdict, if that was another one. */
  judged: string | undefined;
  /** What the worker said of it. */
  note: string | undefined;
  /** The gates of its run that have passed, each with the commit that it covers. */
  proofs: Proof[];
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each starts with `+`, `-` or a space. One that starts with `\` says that the line before it has no line end. */
  lines: string[];
}

/** A file's lines, or why they are not there. */
export type FileLines = { hunks: Hunk[] } | { withheld: "binary" | "large" };

export interface ChangeView extends Range {
  /** Where the work began is unknown, so only its last commit is shown. */
  isAlone?: boolean;
  commits: { id: string; subject: string }[];
  files: (ChangedFile & FileLines)[];
  /** How many files differ only because the base was merged in since the verdict. */
  fromBase: number;
}

export function offerOf(snapshot: Snapshot, item: BoardItem): Offer | undefined {
  const run = snapshot.tolerating(() => findRun(snapshot, item.id));
  // The commit on a move to `in-progress` is only where the work began.
  const offered = item.history.findLast(
    ({ from, to, commit }) => commit && (to !== "in-progress" || from === to),
  )?.commit;
  const commit =
    item.run && run ? (run.fix?.commit ?? (summaryOfCode(run) !== undefined ? run.commit : offered)) : offered;
  if (!commit) return undefined;

  const note = item.run && run ? (run.fix ? undefined : summaryOfCode(run)) : (latestOffer(item)?.note ?? undefined);
  const judged = run?.fix?.commit ? undefined : (latestVerdict(item) ?? run?.judged)?.commit;
  return { commit, judged: judged === commit ? undefined : judged, note, proofs: run?.proofs ?? [] };
}

/** The diff of `commit` against the base, or with `since`, against that earlier commit of the same item. */
export async function changeView(board: Board, id: number, commit: string, since?: string): Promise<ChangeView> {
  const snapshot = readBoard(board);
  const item = readItem(snapshot, id);
  const repository = repositoryOf(board, item);
  for (const wanted of new Set([commit, since ?? commit])) await requireCommit(repository, wanted);

  const whole = async (to: string): Promise<Range & Pick<ChangeView, "isAlone">> => {
    const start = await startOf(snapshot, repository, item, to);
    return { from: start ?? (await parentOf(repository, to)), to, isAlone: start === undefined };
  };
  const range = since ? { from: since, to: commit } : await whole(commit);
  const [changed, patches, commits] = await Promise.all([
    changedFiles(repository, range),
    patchesOfAll(repository, range),
    commitsIn(repository, range),
  ]);

  const own =
    since && (await Promise.all([since, commit].map(async (to) => changedFiles(repository, await whole(to)))));
  const ownPaths = own ? new Set(own.flat().flatMap(({ path, oldPath }) => [path, oldPath ?? path])) : undefined;

  let bytesLeft = MOST_BYTES_AT_FIRST.ofAll;
  const files = changed.flatMap((file, index): ChangeView["files"] => {
    const patch = patches.length === changed.length ? patches[index] : undefined;
    if (ownPaths && !ownPaths.has(file.path) && !ownPaths.has(file.oldPath ?? file.path)) return [];
    if (!file.lines) return [{ ...file, withheld: "binary" }];
    if (!patch || patch.length > Math.min(bytesLeft, MOST_BYTES_AT_FIRST.ofFile))
      return [{ ...file, withheld: "large" }];
    bytesLeft -= patch.length;
    return [{ ...file, ...linesOf(patch) }];
  });
  return { ...range, commits, files, fromBase: changed.length - files.length };
}

/** One file of a change. `paths` has both names of a renamed one. */
export async function fileView(
  board: Board,
  id: number,
  range: Range,
  paths: string[],
  isWhole: boolean,
): Promise<FileLines> {
  const repository = repositoryOf(board, readItem(readBoard(board), id));
  const patch = await patchOfFile(repository, range, paths, CONTEXT_LINES[isWhole ? "all" : "some"]);
  if (patch === undefined) return { withheld: "large" };
  return patch.includes("\0") ? { withheld: "binary" } : linesOf(patch);
}

function linesOf(patch: string): FileLines {
  const hunks = parsePatch(patch).flatMap((file) => file.hunks);
  return { hunks: hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines })) };
}

/** `undefined` before the first hand-in of code, when a run's commit is only where its branch began. */
function summaryOfCode({ steps, outputs }: Run): string | undefined {
  const output = steps
    .filter(isImplement)
    .map(({ id }) => outputs[id])
    .findLast(Boolean);
  return output && String(output.summary ?? "");
}

function repositoryOf({ checkout, project }: Board, item: BoardItem): Repository {
  const other = item.checkout ? findCheckout(path.resolve(project, item.checkout)) : undefined;
  if (!checkout) throw new Refusal(404, `${project} is no git repository, so the change cannot be shown here.`);
  const isSeparate = other && other.commonDirectory !== checkout.commonDirectory;
  return { top: checkout.top, borrowedObjects: isSeparate ? path.join(other.commonDirectory, "objects") : undefined };
}

async function requireCommit(repository: Repository, commit: string): Promise<void> {
  if (await firstLineOf(repository, ["rev-parse", "--verify", "--quiet", `${commit}^{commit}`])) return;
  throw new Refusal(
    404,
    `The commit ${commit} is not in ${repository.top}. Fetch it there to see the change. You can give a verdict without that.`,
  );
}

/** Where the item's work began, as the request for its review has it. */
async function startOf(
  snapshot: Snapshot,
  repository: Repository,
  item: BoardItem,
  commit: string,
): Promise<string | undefined> {
  const run = snapshot.tolerating(() => findRun(snapshot, item.id));
  if (run?.fix?.commit === commit) return run.fix.start;
  const recorded = [run, run?.judged, item.work].find((work) => work?.commit === commit)?.fork;
  if (recorded) return recorded;

  // `diffBaseOf` cannot see the commits of a separate clone.
  const base = repository.borrowedObjects && baseBranchOf(snapshot.board, repository.top);
  const fork = base && (await firstLineOf(repository, ["merge-base", commit, `refs/heads/${base}`]));
  return fork && fork !== commit ? fork : (diffBaseOf(snapshot.board, item, commit) ?? (item.run && run?.start));
}

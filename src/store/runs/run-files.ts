import path from "node:path";
import { disk } from "../disk/disk";
import { parseJsonFile } from "../disk/json-file";
import { formatJson } from "../disk/text";
import { readItem, readItemFile } from "../items/item-files";
import type { BoardItem } from "../items/item-format";
import type { Change } from "../journal/change";
import type { Snapshot } from "../journal/snapshot";
import { LocalFile } from "../local/local-files";
import type { Board } from "../locate/board";
import { findCheckout, isInside } from "../locate/checkout";
import { itemsWithRuns, RUNS } from "./run-events";
import { type Run, runSchema } from "./run-format";

/** The ids of the live runs, one a line, so that a hook need not open every run that ever ended. */
const LIVE = `${RUNS}/live`;

export function isLive({ status }: Pick<Run, "status">): boolean {
  return status !== "shipped" && status !== "done" && status !== "reset";
}

/** An item's latest run, live or ended. */
export function findRun(snapshot: Snapshot, item: number): Run | undefined {
  const text = snapshot.read(runFile(item));
  if (text === undefined) return undefined;
  return relocated(snapshot.board, parseJsonFile(snapshot.shown(runFile(item)), text, runSchema));
}

export function readItemOf(snapshot: Snapshot, { item: number, itemFile: file }: Run): BoardItem {
  const isItemFile = file && /^items\/[\w-]+\.json$/.test(file);
  return (isItemFile && readItemFile(snapshot, { number, file })) || readItem(snapshot, number);
}

export function readAllRuns(snapshot: Snapshot): Run[] {
  return readEach(snapshot, itemsWithRuns(snapshot));
}

export function readLive(snapshot: Snapshot): Run[] {
  return readEach(snapshot, listedAsLive(snapshot) ?? itemsWithRuns(snapshot)).filter(isLive);
}

export function writeRun(change: Change, run: Run): void {
  const listed = listedAsLive(change);
  change.write(runFile(run.item), formatJson(run));
  if (listed?.includes(run.item) === isLive(run)) return;
  const others = (listed ?? readLive(change).map(({ item }) => item)).filter((id) => id !== run.item);
  const ids = isLive(run) ? [...others, run.item].sort((a, b) => a - b) : others;
  change.write(LIVE, ids.map((id) => `${id}\n`).join(""));
}

/** A log or a heartbeat of an item's run. */
export function localRunFile(board: Board, item: number, name: string): LocalFile {
  return new LocalFile(board, name, `${RUNS}/${item}`);
}

export function localRunFiles(snapshot: Snapshot, item: number): string[] {
  return snapshot.list(`${RUNS}/${item}/.local`);
}

export function runFile(item: number): string {
  return `${RUNS}/${item}/run.json`;
}

/** A run records absolute paths. After the project was moved, copied or cloned, they must lead into this copy of it. */
function relocated({ project }: Board, run: Run): Run {
  if (run.repository === project) return run;
  const home = findCheckout(project);
  if (!home || findCheckout(run.repository)?.commonDirectory === home.commonDirectory) return run;

  const moved = (folder: string): string => {
    const isLeftBehind = !isInside(run.repository, folder) && disk.stat(folder) !== undefined;
    return isLeftBehind ? folder : path.resolve(home.main, path.relative(run.repository, folder));
  };
  const fix = run.fix && { fix: { ...run.fix, worktree: moved(run.fix.worktree) } };
  return { ...run, repository: home.main, worktree: moved(run.worktree), ...fix };
}

function listedAsLive(snapshot: Snapshot): number[] | undefined {
  const text = snapshot.read(LIVE);
  return text !== undefined && /^[\d\s]*$/.test(text) ? (text.match(/\d+/g) ?? []).map(Number) : undefined;
}

function readEach(snapshot: Snapshot, ids: number[]): Run[] {
  return ids.flatMap((id) => snapshot.tolerating(() => findRun(snapshot, id)) ?? []);
}

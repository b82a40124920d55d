import { badArgument, quoted, runRefused } from "../../errors";
import { defaultBranch, fileAt } from "../../git/branches";
import { disk } from "../../store/disk/disk";
import { decodeText } from "../../store/disk/text";
import type { BoardItem } from "../../store/items/item-format";
import type { Board } from "../../store/locate/board";
import { findCheckout } from "../../store/locate/checkout";
import { RUNS } from "../../store/runs/run-events";

// Which items must go through a run. The config itself is judged by `runs`, when one starts.

export const BUILT_IN_FLOW_NAMES = ["do", "chore", "change", "feature", "bugfix"] as const;
/** As an item's flow, it opts the item out of the default. */
export const NO_FLOW = "none";
export const CONFIG_FILE = "board.config.json";

interface Choices {
  baseBranch?: unknown;
  defaultFlow?: unknown;
  flows?: object;
}

/** Asking git costs more than the rest of a command, so one call asks once. A call that waits keeps asking. */
const recent = new WeakMap<Board, { readAt: number; choices: Choices }>();
const RECENT_MS = 1000;

/** The flow that the item's run must follow, if it needs a run. */
export function flowOf(board: Board, { flow }: Pick<BoardItem, "flow">): string | undefined {
  const name = flow ?? committedChoices(board).defaultFlow;
  return typeof name === "string" && name !== NO_FLOW ? name : undefined;
}

/** The branch that work is merged into. */
export function baseBranchOf(board: Board, checkout: string): string | undefined {
  const { baseBranch } = committedChoices(board);
  return typeof baseBranch === "string" ? baseBranch.trim() : defaultBranch(checkout);
}

/** A mistyped flow would otherwise be found only at night, when an agent tries to take the item. */
export function checkFlowName(board: Board, flow: string | null | undefined): void {
  const builtIn: string[] = [...BUILT_IN_FLOW_NAMES, NO_FLOW];
  if (!flow || builtIn.includes(flow)) return;
  const names = new Set([...builtIn, ...Object.keys(committedChoices(board).flows ?? {})]);
  if (!names.has(flow)) throw badArgument(`There is no flow ${quoted(flow)}. Use one of: ${[...names].join(", ")}.`);
}

function committedChoices(board: Board): Choices {
  const known = recent.get(board);
  if (known && process.uptime() * 1000 - known.readAt < RECENT_MS) return known.choices;
  const choices = readChoices(board);
  recent.set(board, { readAt: process.uptime() * 1000, choices });
  return choices;
}

/** Most projects have no config, and must not pay for git to learn that. */
export function mayHaveConfig(board: Board): boolean {
  return disk.stat(`${board.directory}/${RUNS}`) !== undefined || hasDraft(board);
}

function hasDraft(board: Board): boolean {
  const checkout = findCheckout(board.project) ?? board.checkout;
  return [checkout?.main, board.checkout?.top].some((folder) => folder && disk.stat(`${folder}/${CONFIG_FILE}`));
}

function readChoices(board: Board): Choices {
  const checkout = findCheckout(board.project) ?? board.checkout;
  if (!checkout || !mayHaveConfig(board)) return {};

  const source = defaultBranch(checkout.main);
  const bytes = source && fileAt(checkout.main, `refs/heads/${source}`, CONFIG_FILE);
  if (!bytes) {
    if (hasDraft(board))
      board.warnings.add(`${CONFIG_FILE} has no effect until it is committed to ${source ?? "main"}.`);
    return {};
  }

  const text = decodeText(bytes) ?? bytes.toString();
  try {
    return { ...JSON.parse(text) };
  } catch {
    // Going on without the flow would let work past its checks, for the sake of a stray comma.
    if (!text.includes("defaultFlow")) return {};
    throw runRefused(`${CONFIG_FILE} on ${source} is not valid JSON.`, {}, "Run `board run flows` for the place.");
  }
}

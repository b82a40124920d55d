import { stamp } from "../../core/clock";
import { byField, operation } from "../../core/operation";
import { lookUpOn } from "../../core/rules/dependencies";
import { withEntry } from "../../core/rules/history";
import { dependencyObjection } from "../../core/rules/move-rules";
import { ErrorCode, notAllowed, quoted, runRefused, WarlockError } from "../../errors";
import { optional, required } from "../../fields/field";
import { itemId, line, yesOrNo } from "../../fields/values";
import { tipOf } from "../../git/branches";
import { checkoutState, ensureWorktree, worktreeFolder } from "../../git/worktrees";
import { ITEMS, readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { Change } from "../../store/journal/change";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { obstacleToWriting, transact } from "../../store/journal/transaction";
import { tailOf } from "../../store/local/log-tail";
import type { Board } from "../../store/locate/board";
import { findRun, isLive, localRunFile, readLive, runFile } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { listNumbered } from "../../store/series/numbering";
import { Code } from "../code";
import { checkoutOf, loadConfig, type ProjectConfig } from "../config/config";
import { DEFAULT_FLOW } from "../config/flows";
import { record } from "../engine/record";
import { SETUP_TIMEOUT_SEC } from "../gates/check";
import { runCommand } from "../gates/command";
import { listFiles } from "../wording";
import { carryOn, type NextStep } from "./next";

type Plan = Pick<Run, "item" | "flow" | "steps" | "repository" | "worktree" | "branch" | "base" | "settings">;

const START_FIELDS = {
  id: required(itemId()),
  flow: optional(line("flow", "name"), "do, chore, feature, bugfix, or one of the config's (default: feature)"),
  worktree: optional(yesOrNo(), "work in .worktrees/<id>, on the branch board/<id>"),
  /** Becomes the assignee of an item that has none. */
  by: byField("who you are"),
};

/** Everything that can refuse a run comes before its branch and worktree are made. */
export const startRun = operation(START_FIELDS, async (board, input, caller): Promise<NextStep> => {
  const { id, flow = DEFAULT_FLOW, worktree: isApart, by = null } = input;
  const { main: repository, top } = checkoutOf(board);
  const config = loadConfig(repository);
  const { base, flows, settings } = config;
  const steps = Object.hasOwn(flows, flow) && flows[flow];
  if (!steps) throw runRefused(`There is no flow ${quoted(flow)}. Use one of: ${Object.keys(flows).join(", ")}.`);
  const branch = isApart ? `board/${id}` : taskBranchAt(top, config, id);
  const worktree = isApart ? worktreeFolder(repository, String(id)) : top;
  const plan = { item: id, flow, repository, worktree, branch, base, steps, settings };
  const snapshot = readBoard(board);
  admit(snapshot, plan, by);
  const obstacle = obstacleToWriting(snapshot, runFile(id));
  if (obstacle)
    throw new WarlockError(
      ErrorCode.inaccessible,
      `The board cannot be written: ${obstacle}. No run was started. Allow access to ${board.directory}.`,
      { landed: false },
    );
  if (!caller.mayRunCommands && settings.setup.length > 0)
    throw runRefused(
      `This project's setup commands must run in your shell. Start with \`board run start ${id}\` there.`,
    );

  if (isApart) ensureWorktree(repository, String(id), branch, tipOf(repository, base) as string);
  await setUp(board, plan);
  const checkout = new Code(board, plan).checkout();
  if (typeof checkout === "string") throw runRefused(checkout);
  if (checkout.dirty.length > 0)
    board.warnings.add(`No step is accepted until these are committed, ignored or gone: ${listFiles(checkout.dirty)}.`);
  const started = transact(board, (change) => {
    const item = admit(change, plan, by);
    // A late result or verdict meant for an earlier run must not count for this one.
    const { revision = 0, attempt = 0, superseded } = findRun(change, id) ?? {};
    const counts = { failedChecks: 0, fixes: 0, reviewRounds: 0, moves: 0, lost: 0 };
    const progress = {
      status: "agent" as const,
      index: 0,
      commit: checkout.commit,
      proofs: [],
      outputs: {},
      answers: [],
    };
    const itemFile = listNumbered(change, ITEMS, id, id)[0]?.file;
    const run = { ...plan, itemFile, ...progress, counts, revision, attempt, superseded, updatedAt: "" };
    return record(change, { run, item }, { kind: "started" }, by);
  });
  return carryOn(board, started, caller);
});

function taskBranchAt(folder: string, { base, source }: ProjectConfig, id: number): string {
  const branch = checkoutState(folder, [])?.branch ?? "(detached)";
  if (![base, source, "(detached)"].includes(branch)) return branch;
  throw runRefused(
    `A run needs a branch of its own, and this checkout is on ${branch}. Add --worktree, or first run \`git switch -c board/${id}\`.`,
  );
}

/** The item as the run takes it, or a refusal. */
function admit(
  snapshot: Snapshot,
  { item: id, flow, steps, settings, branch, worktree }: Plan,
  by: string | null,
): BoardItem {
  const item = readItem(snapshot, id);
  const former = findRun(snapshot, id);
  if (former && isLive(former)) throw runRefused(`Item ${id} has a live run already. See \`board run next ${id}\`.`);
  const rival = readLive(snapshot).find((run) => run.branch === branch || run.worktree === worktree);
  if (rival)
    throw runRefused(
      `The run of item ${rival.item} is on the branch ${rival.branch}, in ${rival.worktree}. Add --worktree.`,
    );
  // An item that still has its key has lost its run's file, and only a new run frees it.
  if (!item.run && (item.state === "approved" || item.state === "ready-for-review"))
    throw notAllowed(`Item ${id} is ${item.state}. To work on it again, first run \`board status ${id} in-progress\`.`);
  const waiting = dependencyObjection(item, { to: "in-progress" }, lookUpOn(snapshot));
  if (waiting) throw notAllowed(waiting);
  const assignee = item.assignee ?? by;
  if (
    steps.some(({ type }) => type === "review") &&
    !settings.review &&
    (!item.reviewer || item.reviewer === assignee)
  ) {
    throw runRefused(
      `The flow ${flow} has a review, so item ${id} needs a reviewer other than its assignee: run \`board edit ${id} --reviewer <agent>\`. Or set review.command, or use --flow chore.`,
    );
  }
  if (assignee === item.assignee) return item;
  const entry = {
    by,
    at: snapshot instanceof Change ? stamp(snapshot) : "",
    note: `assignee: none → ${assignee}`,
    edited: ["assignee"],
  };
  return withEntry({ ...item, assignee }, item.state, entry);
}

async function setUp(board: Board, plan: Plan): Promise<void> {
  const log = localRunFile(board, plan.item, "setup.log");
  log.remove();
  for (const run of plan.settings.setup) {
    const how = await runCommand(plan, { run, cwd: plan.worktree, log, timeoutSec: SETUP_TIMEOUT_SEC });
    if (how === undefined) continue;
    const message = `A setup command ${how}, so no run was started. Clear the cause, and start again. Its log, ${log.path}, ends:`;
    throw runRefused(`${message}\n${tailOf(log, 20)}`, { log: log.path });
  }
}

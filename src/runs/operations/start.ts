import type { Caller } from "../../core/caller";
import { stamp } from "../../core/clock";
import { someOf } from "../../core/counted";
import { byField, operation } from "../../core/operation";
import { lookUpOn } from "../../core/rules/dependencies";
import { NO_FLOW } from "../../core/rules/flows";
import { withEntry, workerOf } from "../../core/rules/history";
import { prerequisitesMissingAt, waitsForWork } from "../../core/rules/landing";
import { closedObjection, dependencyObjection } from "../../core/rules/move-rules";
import { HUMAN } from "../../core/rules/states";
import { withWorkplace } from "../../core/rules/workplace";
import { ErrorCode, notAllowed, quoted, runRefused, WarlockError } from "../../errors";
import { type Checked, optional, required } from "../../fields/field";
import { itemId, line, yesOrNo } from "../../fields/values";
import { forkPoint, isAncestor, tipOf, tipsOf } from "../../git/branches";
import { mergeInto } from "../../git/merges";
import { checkOutSubmodules } from "../../git/submodules";
import { checkoutState, ensureWorktree, worktreeFolder } from "../../git/worktrees";
import { excerptOf } from "../../process/excerpt";
import { ITEMS, readItem } from "../../store/items/item-files";
import type { BoardItem } from "../../store/items/item-format";
import { Change } from "../../store/journal/change";
import { readBoard, type Snapshot } from "../../store/journal/snapshot";
import { obstacleToWriting, transact } from "../../store/journal/transaction";
import type { Board } from "../../store/locate/board";
import { findRun, isLive, localRunFile, readLive, runFile } from "../../store/runs/run-files";
import type { Run } from "../../store/runs/run-format";
import { filesNumbered } from "../../store/series/numbering";
import { checkoutOf, loadConfig, type ProjectConfig } from "../config/config";
import { FALLBACK_FLOW } from "../config/flows";
import { record } from "../engine/record";
import { runCommand } from "../gates/command";
import { SETUP_TIMEOUT_SEC } from "../gates/triage";
import { isReview } from "../steps/step-types";
import { TaskBranch } from "../task-branch";
import { answerWithNextStep, type NextStep } from "./next";

type Plan = Pick<Run, "item" | "flow" | "steps" | "repository" | "worktree" | "branch" | "base" | "settings">;

const START_FIELDS = {
  id: required(itemId()),
  flow: optional(line("flow", "name"), "its flow (default: the item's, else the config's defaultFlow, else feature)"),
  worktree: optional(yesOrNo(), "work in .worktrees/<id>, on the branch board/<id>"),
  /** Becomes the assignee of an item that has none. */
  by: byField("who you are"),
};

/** Makes the worktree, runs `setup` and opens the first step. If it is killed on the way, it can be repeated. */
export const startRun = operation(START_FIELDS, async (board, input, caller): Promise<NextStep> => {
  const { id, worktree: isApart, by = null } = input;
  const { plan, startingPoint } = planRun(board, input, caller);
  if (isApart) prepareWorktree(plan, startingPoint);
  await setUp(board, plan);

  const branch = new TaskBranch(board, plan);
  const checkout = branch.checkout();
  if (typeof checkout === "string") throw runRefused(checkout);
  const { commit, dirty } = checkout;
  const snapshot = readBoard(board);
  firstWithPrerequisites(snapshot, readItem(snapshot, id), [commit], plan.branch);
  if (dirty.length > 0)
    board.warnings.add(`No step is accepted until these are committed, ignored or gone: ${someOf(dirty)}.`);
  const start = forkPoint(plan.repository, commit, branch.bases());

  const started = transact(board, (change) => {
    const item = admit(change, plan, by);
    // A late result or verdict meant for an earlier run must not count for this one.
    const { revision = 0, attempt = 0, superseded } = findRun(change, id) ?? {};
    const counts = { failedChecks: 0, fixes: 0, reviewRounds: 0, moves: 0, lost: 0 };
    const progress = { status: "agent" as const, index: 0, commit, proofs: [], outputs: {}, answers: [] };
    const itemFile = filesNumbered(change, ITEMS, id)[0]?.file;
    const run = { ...plan, itemFile, ...progress, counts, revision, attempt, superseded, updatedAt: "", start };
    return record(change, { run, item }, { kind: "started" }, by);
  });
  return answerWithNextStep(board, started, caller);
});

/** Decides what a run would be and where it would start, or refuses as `startRun` would. It changes nothing. */
export function planRun(
  board: Board,
  input: Checked<typeof START_FIELDS>,
  caller: Caller,
): { plan: Plan; startingPoint: string } {
  const { id, worktree: isApart, by = null } = input;
  const { main: repository, top } = checkoutOf(board);
  const config = loadConfig(repository);
  const { base, flows, settings } = config;
  const snapshot = readBoard(board);
  const item = readItem(snapshot, id);

  const chosen = input.flow ?? item.flow ?? config.defaultFlow ?? NO_FLOW;
  const flow = chosen === NO_FLOW && !input.flow ? FALLBACK_FLOW : chosen;
  const steps = Object.hasOwn(flows, flow) && flows[flow];
  if (!steps) throw runRefused(`There is no flow ${quoted(flow)}. Use one of: ${Object.keys(flows).join(", ")}.`);

  const place = isApart
    ? placeApart(repository, base, id, findRun(snapshot, id))
    : { worktree: top, branch: taskBranchAt(top, config, id) };
  const plan = { item: id, flow, repository, ...place, base, steps, settings };
  admit(snapshot, plan, by);
  requireRights(snapshot, plan, caller);

  const candidates = isApart ? tipsOf(repository, base) : [tipOf(repository, plan.branch) as string];
  const startingPoint = firstWithPrerequisites(snapshot, item, candidates, isApart ? base : plan.branch);
  return { plan, startingPoint };
}

function taskBranchAt(folder: string, { base, source }: ProjectConfig, id: number): string {
  const branch = checkoutState(folder, [])?.branch ?? "(detached)";
  if (![base, source, "(detached)"].includes(branch)) return branch;
  const advice = `Add --worktree, or first run \`git switch -c board/${id}\`.`;
  throw runRefused(`A run needs a branch of its own, and this checkout is on ${branch}.`, {}, advice);
}

/** `board/<id>`, unless that holds commits which are not from an earlier run of this item: then `board/<id>-2`, and so on. */
function placeApart(
  repository: string,
  base: string,
  id: number,
  former: Run | undefined,
): Pick<Run, "worktree" | "branch"> {
  for (let number = 1; ; number++) {
    const name = number === 1 ? String(id) : `${id}-${number}`;
    const place = { worktree: worktreeFolder(repository, name), branch: `board/${name}` };
    const tip = tipOf(repository, place.branch);
    if (!tip || former?.branch === place.branch) return place;
    if (tipsOf(repository, base).some((baseTip) => isAncestor(repository, tip, baseTip))) return place;
  }
}

function prepareWorktree({ repository, worktree, branch, base }: Plan, startingPoint: string): void {
  ensureWorktree(repository, worktree, branch, startingPoint);
  // A branch that is left from earlier and has nothing of its own catches up with the base.
  const tip = tipOf(repository, branch) as string;
  if (tip !== startingPoint && isAncestor(repository, tip, startingPoint))
    mergeInto(worktree, startingPoint, `Merge branch '${base}'`);
  checkOutSubmodules(worktree, [repository]);
}

/** The first of these commits of `branch` that holds the work of every item in `after`. */
function firstWithPrerequisites(snapshot: Snapshot, item: BoardItem, commits: string[], branch: string): string {
  const lookUp = lookUpOn(snapshot);
  const missingAt = (commit: string): number[] => prerequisitesMissingAt(snapshot.board, item, lookUp, commit);
  const found = commits.find((commit) => missingAt(commit).length === 0);
  if (found) return found;
  throw notAllowed(
    waitsForWork(item, branch, missingAt(commits[0] as string)),
    `Merge or pull that work, or change what the item waits for with \`board edit ${item.id} --after\`.`,
  );
}

/** The item as the run takes it, or a refusal. */
function admit(snapshot: Snapshot, plan: Plan, by: string | null): BoardItem {
  const { item: id, branch, worktree } = plan;
  const item = readItem(snapshot, id);
  const former = findRun(snapshot, id);
  if (former && isLive(former))
    throw runRefused(`Item ${id} has a live run already.`, {}, `See \`board run next ${id}\`.`);
  const rival = readLive(snapshot).find((run) => run.branch === branch || run.worktree === worktree);
  if (rival)
    throw runRefused(
      `The run of item ${rival.item} is on the branch ${rival.branch}, in ${rival.worktree}.`,
      {},
      "Add --worktree.",
    );

  // With `item.run` but no live run, the run's file was lost, and only a new run can free the item.
  if (!item.run && (item.state === "approved" || item.state === "ready-for-review"))
    throw notAllowed(
      `Item ${id} is ${item.state}.`,
      `To work on it again, first run \`board status ${id} in-progress\`.`,
    );
  const waiting =
    closedObjection(item, { to: "in-progress" }) ??
    dependencyObjection(item, { to: "in-progress" }, lookUpOn(snapshot));
  if (waiting) throw notAllowed(waiting);

  return withPeople(snapshot, withWorkplace(item, worktree, branch), plan, by);
}

/** A run needs an assignee, and a review needs a reviewer. Whoever starts it and the person fill those places. */
function withPeople(
  snapshot: Snapshot,
  item: BoardItem,
  { flow, steps, settings }: Plan,
  by: string | null,
): BoardItem {
  const { id } = item;
  const assignee = item.assignee ?? by ?? workerOf(item);
  if (!assignee)
    throw runRefused(`Item ${id} has no assignee, and its run needs one.`, {}, "Say who you are with --by <agent>.");

  const needsReviewer = steps.some(isReview) && !settings.review;
  const reviewer = item.reviewer ?? (needsReviewer ? HUMAN : null);
  if (needsReviewer && reviewer === assignee) {
    const advice = `Run \`board edit ${id} --reviewer <agent>\`. Or set review.command, or use --flow chore.`;
    throw runRefused(
      `The flow ${flow} has a review, so item ${id} needs a reviewer other than its assignee.`,
      {},
      advice,
    );
  }

  const people = { assignee, reviewer };
  const edited = (["assignee", "reviewer"] as const).filter((role) => people[role] !== item[role]);
  if (edited.length === 0) return item;
  const note = edited.map((role) => `${role}: none → ${people[role]}`).join("; ");
  const at = snapshot instanceof Change ? stamp(snapshot) : "";
  return withEntry({ ...item, ...people }, item.state, { by, at, note, edited });
}

function requireRights(snapshot: Snapshot, { item, settings }: Plan, caller: Caller): void {
  const obstacle = obstacleToWriting(snapshot, runFile(item));
  if (obstacle) {
    const fact = `The board cannot be written: ${obstacle}. No run was started. Allow access to ${snapshot.board.directory}.`;
    throw new WarlockError(ErrorCode.inaccessible, fact, { landed: false });
  }
  if (!caller.mayRunCommands && settings.setup.length > 0) {
    const advice = `Start with \`board run start ${item} --worktree\` there.`;
    throw runRefused("This project's setup commands must run in your shell.", {}, advice);
  }
}

async function setUp(board: Board, plan: Plan): Promise<void> {
  const log = localRunFile(board, plan.item, "setup.log");
  for (const run of plan.settings.setup) {
    log.remove();
    const how = await runCommand(plan, { run, cwd: plan.worktree, log, timeoutSec: SETUP_TIMEOUT_SEC });
    if (how === undefined) continue;
    // The output is in the advice, since a fact may be mailed.
    const advice = `Clear the cause, and start again. The log ends:\n${excerptOf(log, 20)}`;
    throw runRefused(
      `A setup command ${how}, so no run was started. Its log is ${log.path}.`,
      { log: log.path },
      advice,
    );
  }
  log.remove();
}

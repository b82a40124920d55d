import { disk } from "../disk/disk";
import { ITEMS, readItems } from "../items/item-files";
import type { BoardItem } from "../items/item-format";
import type { Snapshot } from "../journal/snapshot";
import { transact } from "../journal/transaction";
import { asAgentName } from "../mail/inbox-files";
import { eventsOf, holdsOutput, readRunEventFile } from "../runs/run-events";
import { findRun, isLive, readAllRuns, readLive, runFile, writeRun } from "../runs/run-files";
import type { Run } from "../runs/run-format";
import { listNumbered } from "../series/numbering";
import { type Finding, RUN_FIX } from "./problems";

/** Finds files that are each valid, but together leave work that no command can move on. */
export function inspectWork(snapshot: Snapshot): Finding[] {
  const files = new Map(listNumbered(snapshot, ITEMS).map(({ number, file }) => [number, snapshot.shown(file)]));
  const items = new Map(readItems(snapshot).map((item) => [item.id, item]));
  const runs = new Map(readAllRuns(snapshot).map((run) => [run.item, run]));
  const listedAsLive = new Set(readLive(snapshot).map(({ item }) => item));
  const hasRunFile = (id: number): boolean => snapshot.list(`runs/${id}`).includes("run.json");
  const inCycle = waitingInCycle(items);

  const inspectItem = (item: BoardItem): Omit<Finding, "file">[] => {
    const { id, after = [], state } = item;
    const run = runs.get(id);
    const gone = after.filter((other) => !files.has(other));
    const badName = [item.assignee, item.reviewer].find((name) => name !== null && !asAgentName(name));
    const changeAfter = `Change what it waits for, with \`board edit ${id} --after <ids>\` or \`--clear after\`.`;
    return [
      item.run &&
        (run ? !isLive(run) : !hasRunFile(id)) && {
          problem: "names a live run, but the run is gone or has ended",
          remedy: `Restore ${snapshot.shown(runFile(id))}, or delete the "run" key from the item.`,
        },
      state === "todo" && gone.length > 0 && { problem: `waits for #${gone[0]}, which is gone`, remedy: changeAfter },
      inCycle.has(id) && { problem: "waits for itself, by way of other items", remedy: changeAfter },
      state !== "approved" &&
        typeof badName === "string" && {
          problem: `names ${JSON.stringify(badName)}, which is no name that an agent can have`,
          remedy: `Give another with \`board edit ${id} --assignee <agent>\` or \`--reviewer <agent>\`.`,
        },
    ].filter((finding) => typeof finding === "object");
  };

  const inspectLiveRun = (run: Run): Finding[] => {
    const id = run.item;
    const file = snapshot.shown(runFile(id));
    if (!files.has(id)) {
      const remedy = `Restore the item's file, or end the run with \`board run reset ${id}\`.`;
      return [{ file, problem: "is a live run whose item is gone", remedy }];
    }
    if (items.has(id) && !items.get(id)?.run) {
      const remedy = `Put the item back with \`board run next ${id}\`, or end the run with \`board run reset ${id}\`.`;
      return [{ file, problem: "is a live run that its item does not name, as after `git reset`", remedy }];
    }
    if (snapshot.board.checkout && !disk.stat((run.fix ?? run).worktree)) {
      const remedy = `\`board run next ${id}\` gives the command that restores it.`;
      return [{ file, problem: "is a live run whose worktree is gone", remedy }];
    }
    if (listedAsLive.has(id)) return [];
    const problem = "is a live run that the list runs/live leaves out, so hooks miss it";
    return [{ file, problem, remedy: RUN_FIX, repair: () => listAsLive(snapshot, id) }];
  };

  return [
    ...[...items.values()].flatMap((item) =>
      inspectItem(item).map((finding) => ({ file: files.get(item.id) as string, ...finding })),
    ),
    ...[...runs.values()].filter(isLive).flatMap(inspectLiveRun),
    ...(snapshot.board.tracked ? [...runs.keys()].flatMap((id) => storedOutputOf(snapshot, id)) : []),
  ];
}

function storedOutputOf(snapshot: Snapshot, id: number): Finding[] {
  return listNumbered(snapshot, eventsOf(id))
    .filter((entry) => holdsOutput(snapshot.tolerating(() => readRunEventFile(snapshot, entry))))
    .map(({ file }) => ({
      file: snapshot.shown(file),
      problem: "holds a check's output from board 0.1, and goes into git",
      remedy: 'Delete its "body" key. If that shows a secret which was committed, replace the secret.',
    }));
}

function listAsLive({ board }: Snapshot, id: number): void {
  transact(board, (change) => {
    const run = findRun(change, id);
    // Writing a run brings the list into line with it.
    if (run) writeRun(change, run);
  });
}

/** One item of each cycle of items that have not started and wait for each other. A git merge can make such a cycle. */
function waitingInCycle(items: Map<number, BoardItem>): Set<number> {
  const found = new Set<number>();
  const seen = new Set<number>();
  const onPath = new Set<number>();
  // A depth-first walk with its own stack, since a chain may be thousands long. A negative id leaves the item.
  const stack = [...items.keys()].reverse();
  for (let id = stack.pop(); id !== undefined; id = stack.pop()) {
    const item = items.get(id);
    if (id < 0) onPath.delete(-id);
    else if (onPath.has(id)) found.add(id);
    else if (item?.state === "todo" && !seen.has(id)) {
      seen.add(id);
      onPath.add(id);
      stack.push(-id, ...(item.after ?? []));
    }
  }
  return found;
}

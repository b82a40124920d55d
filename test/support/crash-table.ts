import { describe, expect, test } from "vitest";
import { adder, type Command, codeOf, type Outcome, type Row, reader, Scene, sender } from "./crash-scene";
import { intercepting, isLink, isSync, isWrite, type Operation, systemError } from "./faults";
import { type Tree, treesAfterPowerCut } from "./power-cut";
import type { Project } from "./project";

const changesDisk = (operation: Operation) => isWrite(operation) || isSync(operation);
const needsWriting = (operation: Operation) => isWrite(operation) || operation.name === "checkWritable";

/** Which operations each fault hits, and whether it lasts until the command ends. */
const FAULTS = {
  killed: { startsAt: isWrite, hits: () => true, lasts: true },
  ENOSPC: { startsAt: changesDisk, hits: changesDisk, lasts: true },
  EROFS: { startsAt: needsWriting, hits: needsWriting, lasts: true },
  EACCES: { startsAt: () => true, hits: () => true, lasts: true },
  EIO: { startsAt: () => true, hits: () => true, lasts: false },
};

/**
 * Stops each change at each of its file operations, in every way, and then its recovery likewise. A change is one
 * line, `name: ({ board }) => operation(board, …)`, or a `Row`. It is synchronous, and apart from times it writes
 * the same bytes on each run. `setUp` makes the project that every row starts from.
 */
export function crashTable(setUp: () => Project, rows: Record<string, Command | Row>) {
  for (const [name, entry] of Object.entries(rows)) {
    const row = typeof entry === "function" ? { change: entry } : entry;
    const trial = () => {
      const project = setUp();
      row.given?.(project);
      return new Trial(new Scene(project), row);
    };
    describe(name, () => {
      test("lands whole or not at all when killed or failed at any operation, and says which", () => trial().faults());
      test("paused at any operation while another writer lands a change, comes out as if they took turns", () =>
        trial().pauses());
      test("survives a power cut at any operation, and is never lost once acknowledged", () => trial().powerCuts());
      if (!row.isRepeatable)
        test("is finished by a recovery that is itself stopped anywhere", () => trial().recovery());
    });
  }
}

export class Trial {
  private readonly scene: Scene;
  private readonly row: Row;
  /** What follows a fault, and must work at once. */
  private readonly next: Command[];
  private readonly without: string;
  private readonly whole: string;
  /** Most faults come before the first write and leave the same files, which need checking only once. */
  private readonly checked = new Set<string>();

  constructor(scene: Scene, row: Row) {
    this.scene = scene;
    this.row = row;
    this.next = row.isRepeatable ? [row.change, adder] : [adder];
    const done = scene.serially(row.change, ...this.next);
    expect(new Set(done.codes), "the change works with no fault").toEqual(new Set(["ok"]));
    this.whole = done.view;
    this.without = scene.serially(...this.next).view;
    if (!row.isRepeatable) expect(this.whole, "the change has an effect").not.toBe(this.without);
  }

  faults() {
    this.eachFault(this.row.change, (outcome, label) => {
      if (!outcome) return this.expectAfterwards(undefined, label);
      const { error, warnings } = outcome;
      // A refusal is a fair answer when a warning names the file that could not be read.
      const isExplained = !error || error.code === "WL7406" || error.code === "WL7405" || warnings.length > 0;
      expect(isExplained, `${label}: ${error?.message}`).toBe(true);
      const landed = !error || error.details.landed === true;
      if (error?.code === "WL7406") expect(/landed/.test(error.message), `${label}: ${error.message}`).toBe(landed);
      if (this.row.isRepeatable && landed) this.expectAfterwards(true, label, [adder]);
      else this.expectAfterwards(landed, label);
    });
  }

  pauses() {
    for (const rival of [this.row.change, sender]) this.eachPause(this.row.change, rival);
  }

  /** `omit` leaves out syncs, to show that the check notices. */
  powerCuts(omit: (operation: Operation) => boolean = () => false) {
    const { scene, row } = this;
    const seen = new Set<string>();
    const eachTree = (operations: Operation[], promise: string, check: (tree: Tree) => void) => {
      const kept = operations.filter((operation) => !omit(operation));
      for (const tree of treesAfterPowerCut(scene.root, scene.start, kept)) {
        const key = promise + keyOf(tree);
        if (!seen.has(key)) check(tree);
        seen.add(key);
      }
    };
    scene.reset();
    const { tried, done } = scene.trace(row.change);
    for (let count = 1; count <= done.length; count++) {
      const isAcknowledged = count === done.length;
      if (!isAcknowledged && !changesDisk(done[count - 1])) continue;
      eachTree(done.slice(0, count), String(isAcknowledged), (tree) => {
        scene.reset(tree);
        const label = `power cut after ${labelOf(done, count - 1)}`;
        if (isAcknowledged) this.expectAfterwards(true, label, [adder]);
        else this.expectAfterwards(undefined, label);
      });
    }
    const settle = row.isRepeatable ? row.change : reader;
    // Killed, then another writer builds on what it finds and is acknowledged, and then the power goes.
    for (const index of [...tried.keys()].filter((index) => changesDisk(tried[index]))) {
      scene.reset();
      const [first, second] = [scene.trace(row.change, index), scene.trace(adder)];
      if (second.outcome.error) continue;
      scene.quickly(settle);
      const acknowledged = scene.view();
      eachTree([...first.done, ...second.done], acknowledged, (tree) => {
        scene.reset(tree);
        const label = `killed at ${labelOf(tried, index)}, then a transaction and a power cut`;
        expect(scene.quickly(settle).error, label).toBeUndefined();
        expect(scene.view(), label).toBe(acknowledged);
      });
    }
  }

  recovery() {
    const { scene, row } = this;
    scene.reset();
    const linkAt = scene.trace(row.change).tried.findIndex(isLink);
    scene.reset();
    const [crashed, recovered] = [scene.trace(row.change, linkAt + 1).done, scene.trace(reader).done];
    // The slot itself is not synced yet, so the power cut may undo it, but never only a part of it.
    for (const index of [...recovered.keys()].filter((index) => recovered[index].name === "rename")) {
      for (const tree of treesAfterPowerCut(scene.root, scene.start, [...crashed, ...recovered.slice(0, index + 1)])) {
        scene.reset(tree);
        this.expectAfterwards(undefined, `power cut in the recovery after ${labelOf(recovered, index)}`);
      }
    }
    scene.reset();
    scene.trace(row.change, linkAt + 1);
    scene.start = scene.tree();
    this.eachFault(reader, (_outcome, label) => this.expectAfterwards(true, label));
    this.eachPause(reader, row.change);
  }

  /** `check` is given no outcome for a command that was killed. */
  private eachFault(command: Command, check: (outcome: Outcome | undefined, label: string) => void) {
    const { scene } = this;
    scene.reset();
    const { tried } = scene.trace(command);
    for (const [fault, { startsAt, hits, lasts }] of Object.entries(FAULTS)) {
      for (const start of [...tried.keys()].filter((index) => startsAt(tried[index]))) {
        const inject = (operation, perform, index) => {
          const isHit = index === start || (lasts && index > start && hits(operation));
          if (!isHit) return isSync(operation) ? undefined : perform();
          const isTorn = index === start && operation.name === "createExclusively" && /killed|ENOSPC/.test(fault);
          if (isTorn) perform(operation.detail.slice(0, operation.detail.length / 2));
          throw systemError(fault, operation);
        };
        scene.reset();
        const outcome = intercepting(inject, () => scene.run(command));
        check(fault === "killed" ? undefined : outcome, `${fault} at ${labelOf(tried, start)}`);
      }
    }
  }

  private eachPause(command: Command, rival: Command) {
    const { scene } = this;
    const second = scene.serially(rival, command);
    const turns = [scene.serially(command, rival), { ...second, codes: second.codes.toReversed() }];
    scene.reset();
    const { tried } = scene.trace(command);
    for (const start of tried.keys()) {
      let rivalCode = "";
      const pause = (operation, perform, index) => {
        if (index === start) rivalCode = codeOf(scene.quickly(rival));
        return isSync(operation) ? undefined : perform();
      };
      scene.reset();
      const code = codeOf(intercepting(pause, () => scene.run(command)));
      expect(turns, `paused at ${labelOf(tried, start)}`).toContainEqual({
        codes: [code, rivalCode],
        view: scene.view(),
      });
    }
  }

  /** The next commands work unaided, and then the change is there whole or not at all; `landed` says which. */
  private expectAfterwards(landed: boolean | undefined, label: string, next = this.next) {
    const state = `${landed} ${next.length} ${keyOf(this.scene.tree())}`;
    if (this.checked.has(state)) return;
    this.checked.add(state);

    for (const command of next) expect(this.scene.quickly(command).error, label).toBeUndefined();
    const view = this.scene.view();
    expect(view, label).toBe((landed ?? view === this.whole) ? this.whole : this.without);
  }
}

/** The same for trees that differ only in their times and random names. */
function keyOf(tree: Tree) {
  return JSON.stringify([...tree].sort()).replace(/\d{4}-[\d-]+T[\d:.]+Z|(?<=\d-)\w{8,}|(?<=\/time\/)\d+/g, "");
}

function labelOf(operations: Operation[], index: number) {
  return `operation ${index} (${operations[index].name} ${operations[index].path})`;
}

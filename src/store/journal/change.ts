import { type Advice, Warnings } from "../../advice";
import { Snapshot } from "./snapshot";

/** One attempt at a transaction: a snapshot that collects writes, and reads them back. */
export class Change extends Snapshot {
  readonly writes = new Map<string, string>();
  readonly reservations: string[] = [];
  /** The text of each file as this attempt read it, to notice a hand edit before replacing it. */
  readonly seen = new Map<string, string>();
  /** Kept apart from the board's, since those of a lost attempt may no longer be true. */
  readonly warnings = new Warnings();
  /** Runs once the change has landed, so that a waiting reader has it sooner. It may read and warn, but not write or fail. */
  afterLanding: (() => void) | undefined;
  /** The latest time, in milliseconds, that `stamp` has given this attempt. The next transaction gets a later one. */
  timeMs: number | undefined;

  override get isAllOnDisk(): boolean {
    return super.isAllOnDisk && this.writes.size === 0;
  }

  protected override pendingFiles(): string[] {
    return [...super.pendingFiles(), ...this.writes.keys()];
  }

  override read(file: string): string | undefined {
    const written = this.writes.get(file);
    if (written !== undefined) return written;
    const text = super.read(file);
    if (text !== undefined) this.seen.set(file, text);
    return text;
  }

  override warn(fact: string, advice?: Advice | string): void {
    this.warnings.add(fact, advice);
  }

  /** Read a file before replacing it, or its content is kept beside it as a conflict. */
  write(file: string, text: string): void {
    this.writes.set(file, text);
  }
}

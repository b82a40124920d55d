import fs from "node:fs";
import { bestEffort } from "../store/disk/disk";
import type { LocalFile } from "../store/local/local-files";
import { firstFailureIn } from "./excerpt";

/** No log is ever larger, however much its command prints. */
export const LARGEST_LOG = 2 * 1024 * 1024;
const KEPT_AT_EACH_END = LARGEST_LOG / 4;
const KEPT_AROUND_A_FAILURE = 8 * 1024;
const GAP = Buffer.from(`\n[… output left out: a log holds at most ${LARGEST_LOG / 1024 / 1024} MiB …]\n`);

/** Appends to a log. When that is full, it keeps its start, its end and the first failure in between. */
export class CappedLog {
  private readonly path: string;
  private descriptor: number | undefined;
  private size: number;
  /** How many bytes at the start are never dropped. */
  private kept = KEPT_AT_EACH_END;

  constructor(file: LocalFile) {
    this.path = file.path;
    this.descriptor = file.openForAppending();
    this.size = fs.fstatSync(this.descriptor).size;
  }

  /** On a full disk the output is lost, and the command goes on. */
  append(output: Buffer | string): void {
    const { descriptor } = this;
    if (descriptor === undefined) return;
    bestEffort(() => {
      const added = typeof output === "string" ? Buffer.from(output) : output;
      const bytes = this.size + added.length > LARGEST_LOG ? this.makeRoomFor(added) : added;
      fs.appendFileSync(descriptor, bytes);
      this.size += bytes.length;
    });
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  /** Cuts the file back to its start, and returns what is to follow that. */
  private makeRoomFor(added: Buffer): Buffer {
    const whole = Buffer.concat([fs.readFileSync(this.path), added]);
    const dropped = whole.subarray(this.kept, -KEPT_AT_EACH_END);
    const failure = this.kept === KEPT_AT_EACH_END ? aroundFailureIn(dropped) : undefined;

    this.size = Math.min(this.size, this.kept);
    fs.truncateSync(this.path, this.size);
    const restOfStart = whole.subarray(this.size, this.kept);
    if (failure) this.kept += GAP.length + failure.length;
    return Buffer.concat([restOfStart, ...(failure ? [GAP, failure] : []), GAP, whole.subarray(-KEPT_AT_EACH_END)]);
  }
}

function aroundFailureIn(output: Buffer): Buffer | undefined {
  const fromFailure = firstFailureIn(output.toString());
  return fromFailure === undefined ? undefined : Buffer.from(fromFailure).subarray(0, KEPT_AROUND_A_FAILURE);
}

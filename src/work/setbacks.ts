const TRIES_WITHOUT_PROGRESS = 3;
/** After this many in a row the person is told. One or two may be a hiccup. */
const LASTING_FAILURES = 3;
/** If the command succeeds on item 2, and then fails this often again on item 1, item 1 is set aside. */
const FAILURES_OF_A_SUSPECT = 2;
const LONG_FAILURE_MS = 3_600_000;
const FIRST_REST_MS = 1000;
const LONGEST_REST_MS = 600_000;

/** What has gone wrong with one piece of work. */
interface Setback {
  /** How many turns exited 0 and left the work's key unchanged. */
  triesWithoutProgress: number;
  /** How the last try failed, if it did. */
  failure?: string | undefined;
  /** Where the last try's output is, such as " (log: …)". */
  seeLog: string;
  /** The work that failed longest ago is tried first. */
  failedAt: number;
  /** Set once the command has succeeded on other work. It counts this work's failures since then. */
  failuresAsSuspect?: number | undefined;
}

/**
 * Decides what a loop does when its command fails or gets nowhere. A failure has one of two causes. If it is the
 * command, as on a rate limit, all work fails and the cure is to wait. If it is the work, other work succeeds, and
 * the cure is to set this work aside. Each piece of work has a key, which changes when the work moves.
 */
export class Setbacks {
  private readonly byKey = new Map<string, Setback>();
  private readonly onLastingFailure: (failure: string) => void;
  private readonly onSuccess: (() => void) | undefined;
  private failuresInARow = 0;
  private firstFailedAt = 0;
  private restUntil = 0;

  constructor(onLastingFailure: (failure: string) => void, onSuccess?: () => void) {
    this.onSuccess = onSuccess;
    this.onLastingFailure = onLastingFailure;
  }

  /** How long to wait before the next try. */
  restMs(): number {
    return Math.max(0, this.restUntil - performance.now());
  }

  hasLasted(): boolean {
    return this.failuresInARow >= LASTING_FAILURES;
  }

  /** The command has failed for an hour, and on one piece of work alone, so only other work can show where the fault lies. */
  needsOtherWork(work: unknown[]): boolean {
    return (
      work.length === 1 &&
      this.byKey.size === 1 &&
      this.hasLasted() &&
      performance.now() - this.firstFailedAt > LONG_FAILURE_MS
    );
  }

  /** The first of `work`, except that what has failed goes last. Work that is no longer there is forgotten. */
  choose<Work extends { key: string }>(work: Work[]): Work | undefined {
    for (const key of this.byKey.keys()) if (!work.some((one) => one.key === key)) this.byKey.delete(key);
    const failedAt = ({ key }: Work): number => this.byKey.get(key)?.failedAt ?? 0;
    return work.toSorted((a, b) => failedAt(a) - failedAt(b))[0];
  }

  /** Why this work should be tried no more, if so. */
  reasonToSetAside(key: string): string | undefined {
    const { triesWithoutProgress = 0, failure, failuresAsSuspect = 0, seeLog } = this.byKey.get(key) ?? {};
    if (triesWithoutProgress >= TRIES_WITHOUT_PROGRESS)
      return `ended without an error ${triesWithoutProgress} times, but the work did not move${seeLog}`;
    return failuresAsSuspect >= FAILURES_OF_A_SUSPECT
      ? `succeeds on other work, but on this it ${failure}${seeLog}`
      : undefined;
  }

  record(key: string, failure: string | undefined, log?: string): void {
    const setback = {
      triesWithoutProgress: 0,
      failedAt: 0,
      ...this.byKey.get(key),
      seeLog: log ? ` (log: ${log})` : "",
    };
    this.byKey.set(key, setback);
    if (failure === undefined) this.recordSuccess(setback);
    else this.recordFailure(setback, failure);
  }

  private recordSuccess(setback: Setback): void {
    Object.assign(setback, {
      triesWithoutProgress: setback.triesWithoutProgress + 1,
      failure: undefined,
      failedAt: 0,
      failuresAsSuspect: undefined,
    });
    this.failuresInARow = 0;
    this.restUntil = 0;
    this.onSuccess?.();

    // What failed before is tried again at once, while the command is known to work: a rate limit may just have ended.
    for (const other of this.byKey.values()) {
      if (other.failure) Object.assign(other, { failedAt: 0, failuresAsSuspect: other.failuresAsSuspect ?? 0 });
    }
  }

  private recordFailure(setback: Setback, failure: string): void {
    Object.assign(setback, { failure, failedAt: performance.now() });
    if (setback.failuresAsSuspect !== undefined) {
      setback.failuresAsSuspect++;
      this.restUntil = setback.failedAt + FIRST_REST_MS;
      return;
    }

    // Fresh work fails too, so the command is at fault and no work is suspect.
    for (const other of this.byKey.values()) other.failuresAsSuspect = undefined;
    if (this.failuresInARow === 0) this.firstFailedAt = setback.failedAt;
    this.restUntil = setback.failedAt + Math.min(FIRST_REST_MS * 2 ** this.failuresInARow, LONGEST_REST_MS);
    if (++this.failuresInARow === LASTING_FAILURES) this.onLastingFailure(failure + setback.seeLog);
  }
}

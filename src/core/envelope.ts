import { type Notice, type Wording, worded } from "../advice";
import { ErrorCode, messageOf, WarlockError, type WarlockErrorCode } from "../errors";

/** What every front end answers with. Added keys follow these, and appear only when they have a value. */
export type Envelope = { warnings?: string[] } & (
  | { ok: true }
  | { ok: false; code: WarlockErrorCode; message: string }
);

export function successEnvelope(result: object, warnings: Notice[] = [], wording?: Wording): Envelope {
  return withWarnings({ ok: true, ...result }, warnings, wording);
}

export function failureEnvelope(error: unknown, warnings: Notice[] = [], wording?: Wording): Envelope & { ok: false } {
  const failure = error instanceof WarlockError ? error : new WarlockError(null, `Internal error: ${messageOf(error)}`);
  const envelope = { ok: false as const, code: failure.code, message: worded(failure, wording), ...failure.details };
  return withWarnings(envelope, warnings, wording);
}

export function exitCodeOf(envelope: Envelope): 0 | 1 | 3 {
  if (envelope.ok) return 0;
  return envelope.code === ErrorCode.timedOut ? 3 : 1;
}

export function withWarnings<T extends object>(
  result: T,
  warnings: Notice[],
  wording?: Wording,
): T & { warnings?: string[] } {
  return warnings.length > 0 ? { ...result, warnings: warnings.map((notice) => worded(notice, wording)) } : result;
}

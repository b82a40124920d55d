import { ErrorCode, messageOf, WarlockError, type WarlockErrorCode } from "../errors";

/** What every front end answers with. Added keys follow these, and appear only when they have a value. */
export type Envelope = { warnings?: string[] } & (
  | { ok: true }
  | { ok: false; code: WarlockErrorCode; message: string }
);

export function successEnvelope(result: object, warnings: Iterable<string> = []): Envelope {
  return withWarnings({ ok: true, ...result }, warnings);
}

export function failureEnvelope(error: unknown, warnings: Iterable<string> = []): Envelope & { ok: false } {
  const { code, message, details } =
    error instanceof WarlockError ? error : new WarlockError(null, `Internal error: ${messageOf(error)}`);
  return withWarnings({ ok: false as const, code, message, ...details }, warnings);
}

export function exitCodeOf(envelope: Envelope): 0 | 1 | 3 {
  if (envelope.ok) return 0;
  return envelope.code === ErrorCode.timedOut ? 3 : 1;
}

export function withWarnings<T extends object>(result: T, warnings: Iterable<string>): T & { warnings?: string[] } {
  const list = [...warnings];
  return list.length > 0 ? { ...result, warnings: list } : result;
}

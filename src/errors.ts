import { type Advice, type Notice, noticeOf, worded } from "./advice";

export const ErrorCode = {
  noBoard: "WL7401",
  unknownItem: "WL7402",
  notAllowed: "WL7403",
  timedOut: "WL7404",
  damaged: "WL7405",
  inaccessible: "WL7406",
  runRefused: "WL7407",
  personOnly: "WL7408",
} as const;

/** `null` is a bad argument. */
export type WarlockErrorCode = (typeof ErrorCode)[keyof typeof ErrorCode] | null;

/** The one error class. `details` become further keys of the failure envelope. */
export class WarlockError extends Error implements Notice {
  override readonly name = "WarlockError";
  readonly code: WarlockErrorCode;
  readonly details: Record<string, unknown>;
  /** The message without its advice. */
  readonly fact: string;
  readonly advice: Advice | undefined;

  constructor(code: WarlockErrorCode, fact: string, details: Record<string, unknown> = {}, advice?: Advice | string) {
    const notice = noticeOf(fact, advice);
    super(worded(notice));
    this.code = code;
    this.details = notice.advice?.kind === "force" ? { overridable: true, ...details } : details;
    this.fact = fact;
    this.advice = notice.advice;
  }
}

export function badArgument(fact: string, advice?: Advice | string): WarlockError {
  return new WarlockError(null, fact, {}, advice);
}

export function notAllowed(fact: string, advice?: Advice | string): WarlockError {
  return new WarlockError(ErrorCode.notAllowed, fact, {}, advice);
}

export function runRefused(fact: string, details?: Record<string, unknown>, advice?: Advice | string): WarlockError {
  return new WarlockError(ErrorCode.runRefused, fact, details, advice);
}

export function timedOut(fact: string, advice?: Advice | string): WarlockError {
  return new WarlockError(ErrorCode.timedOut, fact, { timedOut: true }, advice);
}

export function hasCode(error: unknown, code: WarlockErrorCode): error is WarlockError {
  return error instanceof WarlockError && error.code === code;
}

/** The system's code of a failed call, such as ENOENT. */
export function errnoOf(error: unknown): string | undefined {
  return error instanceof WarlockError ? undefined : (error as NodeJS.ErrnoException | undefined)?.code;
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}

/** Quotes what a user typed, short enough for an error message. */
export function quoted(value: unknown): string {
  const text = String(value);
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

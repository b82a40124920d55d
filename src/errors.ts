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
export class WarlockError extends Error {
  override readonly name = "WarlockError";
  readonly code: WarlockErrorCode;
  readonly details: Record<string, unknown>;

  constructor(code: WarlockErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export function badArgument(message: string): WarlockError {
  return new WarlockError(null, message);
}

export function notAllowed(message: string): WarlockError {
  return new WarlockError(ErrorCode.notAllowed, message);
}

export function runRefused(message: string, details?: Record<string, unknown>): WarlockError {
  return new WarlockError(ErrorCode.runRefused, message, details);
}

export function timedOut(message: string): WarlockError {
  return new WarlockError(ErrorCode.timedOut, message, { timedOut: true });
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

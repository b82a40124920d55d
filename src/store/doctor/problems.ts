import { ErrorCode, WarlockError } from "../../errors";
import { inaccessible } from "../disk/failures";

export interface Problem {
  /** Relative to the current folder. */
  file: string;
  problem: string;
  remedy: string;
}

export interface Finding extends Problem {
  /** Present only where a repair loses nothing. */
  repair?: () => void;
}

export const RUN_FIX = "Run `board doctor --fix`.";
const MEND_BY_HAND =
  "Mend it in an editor or restore it from a copy; or move it out of the board, and its number stays taken.";

/** What a reading step finds, with its own failure as one more finding. */
export function findingsOf(file: string, read: () => Finding[], remedy = MEND_BY_HAND): Finding[] {
  try {
    return read();
  } catch (error) {
    const failure = inaccessible(file, error);
    if (!(failure instanceof WarlockError)) throw failure;
    return [findingFrom(file, failure, remedy)];
  }
}

export function findingFrom(file: string, { code, message, details }: WarlockError, remedy = MEND_BY_HAND): Finding {
  if (typeof details.cause === "string") return { file: String(details.file), problem: details.cause, remedy };
  return { file, problem: code === ErrorCode.damaged ? "cannot be used" : "cannot be read", remedy: message };
}

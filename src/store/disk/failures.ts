import { ErrorCode, errnoOf, messageOf, WarlockError } from "../../errors";

const PERMISSION_ERRORS = ["EACCES", "EPERM", "EROFS"];

export function damaged(file: string, cause: string): WarlockError {
  return new WarlockError(
    ErrorCode.damaged,
    `${file} ${cause}.`,
    { file, cause },
    "Run `board doctor` for the remedy.",
  );
}

/** Turns a failed file operation into WL7406; any other error passes through. `landed` is for changes. */
export function inaccessible(
  directory: string,
  error: unknown,
  landed?: boolean,
  outcome = outcomeOf(landed),
): unknown {
  const errno = errnoOf(error);
  if (errno === undefined) return error;
  const remedy = PERMISSION_ERRORS.includes(errno)
    ? `Allow access to the folder ${directory} (in a sandbox, add it to the writable folders).`
    : "Clear the cause, then run `board doctor`.";
  return new WarlockError(
    ErrorCode.inaccessible,
    `The board cannot be ${landed === undefined ? "read" : "written"}: ${messageOf(error)}. ${outcome}`,
    { landed: landed ?? false },
    remedy,
  );
}

function outcomeOf(landed: boolean | undefined): string {
  return landed ? "The change landed, but may not survive a power cut; do not repeat it." : "Nothing was changed.";
}

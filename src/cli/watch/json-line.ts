import type { Envelope } from "../../core/envelope";
import { STDOUT, writeAll } from "../output/output";
import { jsonEscape } from "../output/report";

/** Prints an envelope as one line, for a command that prints many. */
export function printJsonLine(envelope: Envelope): boolean {
  // Some readers of lines split at these, and some terminals obey them.
  return writeAll(STDOUT, `${JSON.stringify(envelope).replace(/[\x7f-\x9f\u2028\u2029]/g, jsonEscape)}\n`);
}

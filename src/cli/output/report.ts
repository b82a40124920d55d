import { type Notice, worded } from "../../advice";
import { type Envelope, exitCodeOf, failureEnvelope } from "../../core/envelope";
import { formatJson } from "../../store/disk/text";
import { styleFor } from "../text/style";
import { exitCodeAfterOutput, mayBeTerminal, STDERR, STDOUT, writeAll } from "./output";

export function printHelp(text: string): number {
  writeAll(STDOUT, text);
  return exitCodeAfterOutput();
}

export function reportFailure(error: unknown, asJson: boolean, warnings: Notice[] = [], print = printEnvelope): number {
  const envelope = failureEnvelope(error, warnings);
  if (asJson) print(envelope);
  else {
    const style = styleFor(STDERR);
    printWarnings(warnings);
    const label = `${exitCodeOf(envelope) === 3 ? "timed out" : "error"}${envelope.code ? ` ${envelope.code}` : ""}:`;
    writeAll(STDERR, `${style.paint("red", label)} ${style.block(envelope.message)}\n`);
  }
  return exitCodeOf(envelope);
}

export function printWarnings(warnings: Notice[]): void {
  if (warnings.length === 0) return;
  const style = styleFor(STDERR);
  writeAll(
    STDERR,
    warnings.map((warning) => `${style.paint("yellow", "warning:")} ${style.line(worded(warning))}\n`).join(""),
  );
}

export function printEnvelope(envelope: Envelope): boolean {
  const json = formatJson(envelope);
  // PowerShell reads a pipe in the console's code page, in which only ASCII comes through whole.
  if (process.platform === "win32") return writeAll(STDOUT, json.replace(/[\x7f-\uffff]/g, jsonEscape));
  // JSON leaves the 8-bit control characters as they are, and some terminals obey them.
  return writeAll(STDOUT, mayBeTerminal(STDOUT) ? json.replace(/[\x7f-\x9f]/g, jsonEscape) : json);
}

export function jsonEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** For arguments that could not be parsed, and still want their refusal as JSON. */
export function mentionsJson(argv: string[]): boolean {
  const end = argv.indexOf("--");
  return argv.slice(0, end < 0 ? undefined : end).some((word) => word === "-j" || /^--json(=|$)/.test(word));
}

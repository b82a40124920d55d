import { type Notice, worded } from "../../advice";
import { type Envelope, exitCodeOf, failureEnvelope } from "../../core/envelope";
import { formatJson } from "../../store/disk/text";
import type { BoardItem } from "../../store/items/item-format";
import { styleFor } from "../text/style";
import { exitCodeAfterOutput, mayBeTerminal, STDERR, STDOUT, writeAll } from "./output";

const PIECE_CHARACTERS = 32 * 1024;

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
  const escaped = stdoutEscaper();
  const { items } = envelope as { items?: unknown };
  if (!(items instanceof PrintedItems)) return writeAll(STDOUT, escaped(formatJson(envelope)));

  const json = escaped(formatJson({ ...envelope, items: [] }));
  const inside = json.indexOf('"items": [') + '"items": ['.length;
  return [json.slice(0, inside), ...items.pieces, json.slice(inside)].every((piece) => writeAll(STDOUT, piece));
}

/**
 * An envelope's `items`, each turned into output as soon as it is read. Keeping 10,000 items as objects until the end
 * would cost a fifth more time, in the garbage collector.
 */
export class PrintedItems {
  readonly pieces: Buffer[] = [];

  constructor(items: Iterable<BoardItem>, shown: (item: BoardItem) => unknown) {
    const escaped = stdoutEscaper();
    let text = "";
    let separator = "";
    for (const item of items) {
      // Inside two lists, an item gets the indent that it has in the envelope.
      text += separator + JSON.stringify([[shown(item)]], null, 2).slice("[\n  [".length, -"\n  ]\n]".length);
      separator = ",";
      if (text.length < PIECE_CHARACTERS) continue;
      this.pieces.push(Buffer.from(escaped(text)));
      text = "";
    }
    if (separator) this.pieces.push(Buffer.from(escaped(`${text}\n  `)));
  }
}

function stdoutEscaper(): (json: string) => string {
  // PowerShell reads a pipe in the console's code page, in which only ASCII comes through whole.
  if (process.platform === "win32") return (json) => json.replace(/[\x7f-\uffff]/g, jsonEscape);
  // JSON leaves the 8-bit control characters as they are, and some terminals obey them.
  return mayBeTerminal(STDOUT) ? (json) => json.replace(/[\x7f-\x9f]/g, jsonEscape) : (json) => json;
}

export function jsonEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** For arguments that could not be parsed, and still want their refusal as JSON. */
export function mentionsJson(argv: string[]): boolean {
  const end = argv.indexOf("--");
  return argv.slice(0, end < 0 ? undefined : end).some((word) => word === "-j" || /^--json(=|$)/.test(word));
}

import { JsonList, PIECE_CHARACTERS } from "./json-list";

/** JSON with a 2-space indent: in one piece, or in several for a `JsonList` or for more than a string can hold. */
export function* jsonPieces(value: unknown, indent = "", end = "\n"): Generator<string | Buffer> {
  if (value instanceof JsonList) return yield* value.pieces(end);
  const whole = wholeJson(value, indent, end);
  if (whole !== undefined) return yield whole;
  const isList = Array.isArray(value);
  const entries = Object.entries(value as object).filter(([, inner]) => inner !== undefined);
  yield isList ? "[\n" : "{\n";
  for (const [index, [key, inner]] of entries.entries()) {
    yield `${indent}  ${isList ? "" : `${JSON.stringify(key)}: `}`;
    yield* jsonPieces(inner, `${indent}  `, index < entries.length - 1 ? ",\n" : "\n");
  }
  yield `${indent}${isList ? "]" : "}"}${end}`;
}

/** The same text with short pieces joined, since each write wakes the reader. */
export function* gathered(pieces: Iterable<string | Buffer>): Generator<string | Buffer> {
  let short = "";
  for (const piece of pieces) {
    if (short.length + piece.length < PIECE_CHARACTERS) short += piece;
    else {
      yield* [short, piece].filter(({ length }) => length > 0);
      short = "";
    }
  }
  if (short) yield short;
}

function wholeJson(value: unknown, indent: string, end: string): string | undefined {
  if (indent === "" && Object.values(value as object).some((inner) => inner instanceof JsonList)) return undefined;
  try {
    const json = JSON.stringify(value, null, 2);
    return (indent ? json.replaceAll("\n", `\n${indent}`) : json) + end;
  } catch (error) {
    if (error instanceof RangeError && typeof value === "object") return undefined;
    throw error;
  }
}

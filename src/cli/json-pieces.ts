/** JSON with a 2-space indent: in one piece, or in several when many large bodies are more than a string can hold. */
export function* jsonPieces(value: unknown, indent = "", end = "\n"): Generator<string> {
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

function wholeJson(value: unknown, indent: string, end: string): string | undefined {
  try {
    const json = JSON.stringify(value, null, 2);
    return (indent ? json.replaceAll("\n", `\n${indent}`) : json) + end;
  } catch (error) {
    if (error instanceof RangeError && typeof value === "object") return undefined;
    throw error;
  }
}

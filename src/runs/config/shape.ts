import type * as z from "zod/mini";
import { messageOf, quoted } from "../../errors";
import { isObject } from "../../fields/field";

type Issue = z.core.$ZodIssue;

/** The object that a text holds, or why it holds none. */
export function parseObject(text: string): Record<string, unknown> | string {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : "is not a JSON object";
  } catch (error) {
    const position = messageOf(error).match(/at position (\d+)$/)?.[1];
    const line = position && `, line ${text.slice(0, Number(position)).split("\n").length}`;
    return `is not valid JSON (${messageOf(error).replace(/\s+/g, " ")}${line ?? ""})`;
  }
}

/** Every way in which a value misses its schema, each with its place. */
export function shapeErrors(schema: z.ZodMiniType, value: unknown): string[] {
  return describeAll(schema.safeParse(value, { reportInput: true, error: describe }).error?.issues ?? [], []);
}

function describeAll(issues: Issue[], parent: PropertyKey[]): string[] {
  return issues.flatMap((issue) => {
    const path = [...parent, ...issue.path];
    if (issue.code === "unrecognized_keys") return issue.keys.map((key) => `${placeOf([...path, key])}: unknown key.`);
    if (issue.code !== "invalid_union") return `${placeOf(path)}: ${issue.message}.`;
    // The form that knows most of the keys given is the one that was meant.
    const unknown = (form: Issue[]): number =>
      form.flatMap((one) => (one.code === "unrecognized_keys" ? one.keys : [])).length;
    return describeAll(issue.errors.toSorted((a, b) => unknown(a) - unknown(b))[0] ?? [], path);
  });
}

function placeOf(path: PropertyKey[]): string {
  return path
    .map((key, depth) => (typeof key === "number" ? `[${key}]` : `${depth ? "." : ""}${String(key)}`))
    .join("");
}

function describe(issue: z.core.$ZodRawIssue): string {
  const unit = { string: " character(s)", array: " item(s)" }[String(issue.origin)] ?? "";
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? `missing; expected ${issue.expected}`
        : `expected ${issue.expected}, got ${quoted(JSON.stringify(issue.input)).slice(1, -1).replaceAll('\\"', '"')}`;
    case "invalid_value":
      return `expected one of ${issue.values.join(", ")}`;
    case "too_small":
      return `needs at least ${issue.minimum}${unit}`;
    case "too_big":
      return `allows at most ${issue.maximum}${unit}`;
    case "invalid_format":
      return issue.format === "url" ? "expected an http or https URL" : "use lower-case letters, digits and dashes";
    default:
      return "use lower-case letters, digits and dashes";
  }
}

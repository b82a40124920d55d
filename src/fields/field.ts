import * as v from "valibot";
import { badArgument, quoted } from "../errors";

/** How a value is typed on the command line. One of the form `code` can be given only through the library. */
export type Form = "text" | "longText" | "number" | "numbers" | "list" | "duration" | "switch" | "code";

/** A valibot schema, by its two types alone, so that the library's declarations need no valibot. */
export interface Schema<In, Out> {
  readonly "~types"?: { readonly input: In; readonly output: Out } | undefined;
}

/** A kind of value, such as an agent's name. Callers give an `In`, and an operation gets the `Out` made from it. */
export interface Value<In = unknown, Out = In> {
  form: Form;
  /** What a refusal calls it, such as "item id". */
  noun: string;
  /** What stands for it in help, such as the "agent" of `--by <agent>`. */
  placeholder: string;
  /** The most bytes of a long text. */
  limit?: number;
  /** A function, so that a command builds only the schemas of the operation that it calls. */
  schema(): Schema<In, Out>;
}

/** One key of an operation's input. Its flag, its place in the MCP tool and its type all come from here. */
export interface Field<In = unknown, Out = In> extends Value<In, Out> {
  help: string;
  isRequired?: boolean;
  /** Its name on the command line, where that is not its key. */
  typedAs?: string;
  /** On the command line a blank value counts as not given, unless this says why it is refused. */
  ifBlank?: string;
  /** It says who acts, and defaults to the caller's name. */
  namesCaller?: boolean;
}

export type Fields = Record<string, Field>;

type Side<F extends Value, Name extends "input" | "output"> = NonNullable<ReturnType<F["schema"]>["~types"]>[Name];
type ObjectOf<Shape extends Fields, Name extends "input" | "output"> = {
  -readonly [Key in keyof Shape as undefined extends Side<Shape[Key], Name> ? never : Key]: Side<Shape[Key], Name>;
} & {
  -readonly [Key in keyof Shape as undefined extends Side<Shape[Key], Name> ? Key : never]?: Side<Shape[Key], Name>;
};

/** What a caller gives for these fields. */
export type Given<Shape extends Fields> = ObjectOf<Shape, "input">;
/** The same, once it is checked. */
export type Checked<Shape extends Fields> = ObjectOf<Shape, "output">;

export function required<In, Out>(value: Value<In, Out>, help = ""): Field<In, Out> {
  return { ...value, help, isRequired: true };
}

export function optional<In, Out>(value: Value<In, Out>, help = ""): Field<In | undefined, Out | undefined> {
  return { ...value, help, isRequired: false, schema: () => v.optional(schemaOf(value)) };
}

/** Optional, and `null` means none. */
export function nullable<In, Out>(
  value: Value<In, Out>,
  help = "",
): Field<In | null | undefined, Out | null | undefined> {
  return { ...value, help, isRequired: false, schema: () => v.nullish(schemaOf(value)) };
}

/** Even a required one may be left out, where the caller has a name. */
export function callersName<In, Out>(field: Field<In, Out>): Field<In | undefined, Out> {
  return { ...field, namesCaller: true };
}

export function schemaOf<In, Out>(value: Value<In, Out>): v.GenericSchema<In, Out> {
  return value.schema() as v.GenericSchema<In, Out>;
}

/** Checks an input for `fields`. A field that names the caller, and that the input leaves out, gets `nameOfCaller`. */
export function parseFields<Shape extends Fields>(
  fields: Shape,
  input: unknown,
  nameOfCaller?: () => string | undefined,
): Checked<Shape> {
  if (!isObject(input)) throw badArgument(`Invalid input: expected object, got ${described(input)}.`);
  // First, since a missing `title` is only the echo of a given `titel`. A misspelt `asignee` must not be dropped without a word.
  const unknown = Object.keys(input).filter((key) => !Object.hasOwn(fields, key));
  if (unknown.length > 0) throw badArgument(`Invalid input: unknown key ${unknown.map(quoted).join(", ")}.`);

  const checked: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(fields)) {
    const given = field.namesCaller ? (input[key] ?? nameOfCaller?.() ?? input[key]) : input[key];
    if (given !== undefined || key in input || field.isRequired) checked[key] = parseInput(schemaOf(field), given, key);
  }
  return checked as Checked<Shape>;
}

export function parseValue<In, Out>(value: Value<In, Out>, given: unknown): Out {
  return parseInput(schemaOf(value), given);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The first fault becomes a bad-argument error. `key` is the input's own place in a larger one. */
export function parseInput<In, Out>(schema: v.GenericSchema<In, Out>, input: unknown, key?: string): Out {
  // A fault for which the schema has no words of its own gets an empty message.
  const { output, issues: [issue] = [] } = v.safeParse(schema, input, { abortEarly: true, message: "" });
  if (!issue) return output as Out;

  const place = [key, v.getDotPath(issue)].filter(Boolean).join(".") || "input";
  throw badArgument(issue.message || `Invalid ${place}: expected ${issue.type}, got ${described(issue.input)}.`);
}

function described(given: unknown): string {
  return given === undefined ? "nothing" : quoted(given);
}

import * as z from "zod/mini";
import { badArgument, quoted } from "../errors";
/** How a value is typed on the command line. One of the form `code` can be given only through the library. */
export type Form = "text" | "longText" | "number" | "numbers" | "list" | "duration" | "switch" | "code";

/** A zod schema, by its two types alone, so that the library's declarations need no zod. */
export interface Schema<In, Out> {
  _zod: { input: In; output: Out };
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

type Side<F extends Value, Name extends "input" | "output"> = ReturnType<F["schema"]>["_zod"][Name];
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
  return { ...value, help, isRequired: false, schema: () => z.optional(zodOf(value)) };
}

/** Optional, and `null` means none. */
export function nullable<In, Out>(
  value: Value<In, Out>,
  help = "",
): Field<In | null | undefined, Out | null | undefined> {
  return { ...value, help, isRequired: false, schema: () => z.nullish(zodOf(value)) };
}

/** Even a required one may be left out, where the caller has a name. */
export function callersName<In, Out>(field: Field<In, Out>): Field<In | undefined, Out> {
  return { ...field, namesCaller: true };
}

export function zodOf<In, Out>(value: Value<In, Out>): z.ZodMiniType<Out, In> {
  return value.schema() as z.ZodMiniType<Out, In>;
}

/** Strict, since a misspelt key such as `asignee` would otherwise be dropped without a word. */
export function objectSchema<Shape extends Fields>(fields: Shape): z.ZodMiniType<Checked<Shape>> {
  const shape = Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, zodOf(field)]));
  return z.strictObject(shape) as z.ZodMiniType as z.ZodMiniType<Checked<Shape>>;
}

export function parseValue<In, Out>(value: Value<In, Out>, given: unknown): Out {
  return parseInput(zodOf(value), given);
}

/** The first fault becomes a bad-argument error. */
export function parseInput<T>(schema: z.ZodMiniType<T>, input: unknown): T {
  const result = schema.safeParse(input, {
    error: (issue) => `Invalid ${issue.path?.join(".") || "input"}: ${describeIssue(issue)}.`,
  });
  if (result.success) return result.data;

  // An unknown key comes first: a missing `title` is only the echo of a given `titel`.
  const { issues } = result.error;
  throw badArgument(
    (issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0])?.message ?? "Invalid input.",
  );
}

function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.code === "unrecognized_keys") return `unknown key ${issue.keys.map(quoted).join(", ")}`;
  if (issue.code === "invalid_type")
    return `expected ${issue.expected}, got ${issue.input === undefined ? "nothing" : quoted(issue.input)}`;
  return `${quoted(issue.input)} is not allowed`;
}

import * as z from "zod/mini";
import { messageOf } from "../../errors";
import { damaged } from "./failures";

/** A schema for each key of `T`, so that the compiler finds a key that is missing or misspelt in the schema. */
export type ShapeOf<T> = {
  [Key in keyof Required<T>]: z.core.$ZodType<T[Key] | (null extends T[Key] ? undefined : never)>;
};

const builtSchemas = new Map<() => z.ZodMiniType, z.ZodMiniType>();
const compiled = new Set<() => z.ZodMiniType>();

/**
 * Parses and validates a board file; `file` is its name as the user sees it. The value comes back as it
 * was written, so keys added by hand survive, and a schema's defaults or transforms have no effect.
 * The schema is built once, when first needed.
 */
export function parseJsonFile<T>(file: string, text: string, schema: () => z.ZodMiniType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(
      file,
      hasConflictMarkers(text) ? "holds git conflict markers" : `is not valid JSON (${messageOf(error)})`,
    );
  }
  if (z.validate(built(schema), value)) return value as T;

  const place = built(schema).safeParse(value).error?.issues[0]?.path.join(".");
  throw damaged(file, place ? `has a missing or invalid "${place}"` : "does not hold a JSON object");
}

/** Has zod generate code for a schema. That takes some milliseconds, and each file is then checked ten times as fast. */
export function compileSchema(build: () => z.ZodMiniType): void {
  if (compiled.has(build)) return;
  builtSchemas.set(build, z.compile(built(build)));
  compiled.add(build);
}

function built(build: () => z.ZodMiniType): z.ZodMiniType {
  const schema = builtSchemas.get(build) ?? build();
  builtSchemas.set(build, schema);
  return schema;
}

export function hasConflictMarkers(text: string): boolean {
  return /(^|\n)<{7} /.test(text);
}

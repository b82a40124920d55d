import * as v from "valibot";
import { messageOf } from "../../errors";
import { isObject } from "../../fields/field";
import { damaged } from "./failures";

/** A schema for each key of `T`, so that the compiler finds a key that is missing or misspelt in the schema. */
export type ShapeOf<T> = {
  [Key in keyof Required<T>]: v.GenericSchema<T[Key] | (null extends T[Key] ? undefined : never)>;
};

/** JSON's `1e999` is read as Infinity, which valibot takes for a number, and which would be written back as `null`. */
export function finiteNumber(): v.GenericSchema<number> {
  return v.custom<number>(Number.isFinite);
}

/** To valibot a list is an object too. That matters where no key is required, and `[]` would pass. */
export function notAList<T>(schema: v.GenericSchema<T>): v.GenericSchema<T> {
  return v.pipe(v.custom<T>(isObject), schema);
}

const builtSchemas = new Map<() => v.GenericSchema, v.GenericSchema>();

/**
 * Parses and validates a board file; `file` is its name as the user sees it. The value comes back as it
 * was written, so keys added by hand survive, and a schema's defaults or transforms have no effect.
 * The schema is built once, when first needed.
 */
export function parseJsonFile<T>(file: string, text: string, schema: () => v.GenericSchema<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(
      file,
      hasConflictMarkers(text) ? "holds git conflict markers" : `is not valid JSON (${messageOf(error)})`,
    );
  }
  if (v.is(built(schema), value)) return value as T;

  const [issue] = v.safeParse(built(schema), value).issues ?? [];
  const place = issue && isObject(value) && v.getDotPath(issue);
  throw damaged(file, place ? `has a missing or invalid "${place}"` : "does not hold a JSON object");
}

function built(build: () => v.GenericSchema): v.GenericSchema {
  if (!builtSchemas.has(build)) builtSchemas.set(build, build());
  return builtSchemas.get(build) as v.GenericSchema;
}

export function hasConflictMarkers(text: string): boolean {
  return text.startsWith("<<<<<<< ") || text.includes("\n<<<<<<< ");
}

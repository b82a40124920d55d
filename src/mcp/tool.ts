import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type { Caller } from "../core/caller";
import { type Field, type Fields, type Given, optional, parseFields } from "../fields/field";
import { wholeNumber } from "../fields/values";
import type { Board } from "../store/locate/board";
import type { Paging } from "./fit";

/** Below the 60 s after which the SDK's client, and hosts built on it, give up on a call. */
export const WAIT_MS = 45_000;

export interface ToolCall {
  board: Board;
  /** Reading its name fails if the server has none. */
  caller: Caller;
  signal: AbortSignal;
  /** Runs `effect` once the result has been written, and never if the call was cancelled. */
  afterReply(effect: () => void): void;
}

export interface Tool {
  description: string;
  annotations: ToolAnnotations;
  fields: Fields;
  paging?: Paging | undefined;
  /** Gives the envelope's keys after `ok`. */
  run(input: never, call: ToolCall): object | Promise<object>;
}

/** Hosts that cannot ask a person refuse a tool without annotations. Nothing here deletes, or reaches past the board. */
export function tool<Shape extends Fields>(
  access: "reads" | "writes",
  description: string,
  fields: Shape,
  run: (input: Given<Shape>, call: ToolCall) => object | Promise<object>,
  paging?: Paging,
): Tool {
  const annotations = { readOnlyHint: access === "reads", destructiveHint: false, openWorldHint: false };
  const skip: Fields = paging?.list ? { skip: optional(wholeNumber("skip", 0)) } : {};
  return { description, annotations, fields: { ...offered(fields), ...skip }, paging, run };
}

/** An operation's fields, less the caller's name, which the server knows, and those that JSON cannot hold. */
export function offered(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, field]) => !field.namesCaller && field.form !== "code"));
}

/** The operation checks the result again, so a field must accept its own checked value. */
export function toolInput(fields: Fields, given: Record<string, unknown>): never {
  const entries = Object.entries(given).map(([key, value]) => [key, unquoted(fields[key], value)]);
  return parseFields(fields, Object.fromEntries(entries)) as never;
}

/** Some clients send every argument as text: "1" for an id, and "[1, 2]" for a list. Fields that hold text stay text. */
function unquoted(field: Field | undefined, value: unknown): unknown {
  const isList = field?.form === "numbers" || field?.form === "list";
  if (!isList && !(field?.form === "number" || field?.form === "duration" || field?.form === "switch")) return value;
  const parsed = fromJson(value);
  if (!isList || parsed === null) return parsed;
  const entries = Array.isArray(parsed)
    ? parsed
    : String(parsed)
        .split(",")
        .map((entry) => entry.trim());
  return field.form === "numbers" ? entries.map(fromJson) : entries;
}

function fromJson(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value.replace(/^#?0*(?=\d)/, "")) : value;
  } catch {
    return value;
  }
}

import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type { Caller } from "../core/caller";
import { type Field, type Fields, type Given, objectSchema, optional, parseInput } from "../fields/field";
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

export function toolInput(fields: Fields, given: Record<string, unknown>): never {
  const entries = Object.entries(given).map(([key, value]) => [key, unquoted(fields[key], value)]);
  return parseInput(objectSchema(fields), Object.fromEntries(entries)) as never;
}

/** Some clients send every argument as text: "1" for an id, and "[1, 2]" for a list. Fields that hold text stay text. */
function unquoted(field: Field | undefined, value: unknown): unknown {
  if (!field || field.form === "longText" || (field.form === "text" && field.placeholder !== "agents")) return value;
  if (Array.isArray(value)) return field.form === "numbers" ? value.map((entry) => unquoted(field, entry)) : value;
  if (typeof value !== "string") return value;
  if (field.form !== "text" && /^#?\d+$/.test(value.trim())) return Number(value.replace("#", ""));
  try {
    const parsed: unknown = JSON.parse(value);
    if (Array.isArray(parsed)) return unquoted(field, parsed);
    return field.form === "text" ? value : parsed;
  } catch {
    return value;
  }
}

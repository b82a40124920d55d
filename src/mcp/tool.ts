import type { ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod/mini";
import type { Board } from "../store/locate/board";

/** Below the 60 s after which the SDK's client, and hosts built on it, give up on a call. */
export const WAIT_MS = 45_000;

export interface ToolCall {
  board: Board;
  /** The server's agent. Reading it fails if the server has no name. */
  readonly agent: string;
  signal: AbortSignal;
  /** Runs `effect` once the result has been written, and never if the call was cancelled. */
  afterReply(effect: () => void): void;
}

export interface Tool<Input = unknown> {
  description: string;
  annotations: ToolAnnotations;
  input: z.ZodMiniType<Input>;
  /** Gives the envelope's keys after `ok`. */
  run(input: Input, call: ToolCall): object | Promise<object>;
}

/** Hosts that cannot ask a person refuse a tool without annotations. Nothing here deletes, or reaches past the board. */
export function tool<Shape extends z.core.$ZodShape>(
  access: "reads" | "writes",
  description: string,
  shape: Shape,
  run: Tool<z.infer<z.ZodMiniObject<Shape, z.core.$strict>>>["run"],
): Tool {
  const annotations = { readOnlyHint: access === "reads", destructiveHint: false, openWorldHint: false };
  return { description, annotations, input: z.strictObject(shape), run } as Tool;
}

/** An operation's own fields, less those that the server fills in. */
export function without<Shape extends z.core.$ZodShape, Key extends keyof Shape & string>(
  schema: { shape: Shape },
  ...keys: Key[]
): Omit<Shape, Key> {
  const kept = Object.entries(schema.shape).filter(([key]) => !keys.includes(key as Key));
  return Object.fromEntries(kept) as Omit<Shape, Key>;
}

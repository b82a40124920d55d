import {
  type Checked,
  callersName,
  type Field,
  type Fields,
  type Given,
  nullable,
  optional,
  parseFields,
} from "../fields/field";
import { agentName, inCode, milliseconds } from "../fields/values";
import type { Board } from "../store/locate/board";
import type { Caller } from "./caller";

/** Something that can be done on a board. Each front end derives its interface from `fields`. */
export interface Operation<Shape extends Fields, Result, Place = Board> {
  (place: Place, input: Given<Shape>, caller?: Caller): Result;
  fields: Shape;
}

export type InputOf<Declared extends { fields: Fields }> = Given<Declared["fields"]>;

/** Declares an operation. `perform` gets its input checked, and with the caller's name filled in. */
export function operation<Shape extends Fields, Result, Place = Board>(
  fields: Shape,
  perform: (place: Place, input: Checked<Shape>, caller: Caller) => Result,
): Operation<Shape, Result, Place> {
  const call = (place: Place, input: Given<Shape>, caller: Caller = {}): Result =>
    perform(
      place,
      parseFields(fields, input, () => caller.name),
      caller,
    );
  return Object.assign(call, { fields });
}

// Fields that many operations share.

export function byField(help: string): Field<string | null | undefined> {
  return callersName(nullable(agentName("agent"), help));
}

export function timeoutField(help: string): Field<number | undefined> {
  return { ...optional(milliseconds("timeout"), help), typedAs: "timeout" };
}

/** The clock, for tests and imports. */
export const NOW = optional(
  inCode<() => Date>("now", (now) => typeof now === "function", "a function that returns a Date"),
);

/** Ends a wait early. */
export const SIGNAL = optional(
  inCode<AbortSignal>("signal", (signal) => signal instanceof AbortSignal, "an AbortSignal, such as controller.signal"),
);

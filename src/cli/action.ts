import type { Fields, Given, Value } from "../fields/field";
import type { Call } from "./arguments/call";
import type { SWITCHES } from "./launch/catalog";
import type { Style } from "./text/style";

/** How an action is typed. Each of its `fields` is a flag, unless it is among the `words`. */
export interface Usage<Shape extends Fields = Fields> {
  /** As typed after `board`, such as "add" or "run next". */
  name: string;
  summary: string;
  /** The operation's, and any that only the command line has. */
  fields: Shape & ListedSwitches<Shape>;
  /** The fields that are typed without a flag, in order. With "..." a field takes all the remaining words. */
  words?: NoInfer<`${keyof Shape & string}${"" | "..."}`>[];
  /** The refusal of any other word, where the usual one would mislead. */
  ifSpareWord?: string;
  /** Without the leading `board`. The first is also shown when an argument is missing. */
  examples: string[];
}

/** One action of the command line. */
export interface Action<Shape extends Fields = Fields> extends Usage<Shape> {
  run(input: Given<Shape>, call: Call): Outcome | Promise<Outcome>;
}

/** Fails to compile for a flag without a value that the launcher does not know as one. */
type ListedSwitches<Shape extends Fields> = {
  [Key in keyof Shape]: Shape[Key] extends Value<boolean | null | undefined>
    ? `--${Dashed<Key & string>}` extends (typeof SWITCHES)[number]
      ? unknown
      : "add this flag to SWITCHES in launch/catalog.ts"
    : unknown;
};

/** "dryRun" becomes "dry-run". */
type Dashed<Key extends string> = Key extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Dashed<Rest>}`
  : Key;

/** Checks an action against its own fields, so that it can then stand in a list with others. */
export function action<Shape extends Fields>(declared: Action<Shape>): Action {
  return declared as unknown as Action;
}

export interface Outcome {
  /** The envelope's keys after `ok`. */
  result: object;
  /** For people. Everything that users wrote goes through `style.line` or `style.block`. */
  text(style: Style): string;
  /** Runs only if all of the output was written. If it was not, the command fails. */
  afterOutput?(): void | Promise<void>;
}

import type { Call } from "./arguments/call";
import type { Style } from "./text/style";

/** One action of the command line: what it takes, and the operation that it calls. */
export interface Action {
  /** As typed after `board`, such as "add" or "run next". */
  name: string;
  summary: string;
  /** In commander's notation, such as "<agent> <subject...>". */
  arguments?: string;
  /** Help text by flag, in commander's notation. A flag without a value must also be in the catalog's SWITCHES. */
  flags?: Record<string, string>;
  /** Without the leading `board`. The first is also shown when an argument is missing. */
  examples: string[];
  run(call: Call): Outcome | Promise<Outcome>;
}

export interface Outcome {
  /** The envelope's keys after `ok`. */
  result: object;
  /** For people. Everything that users wrote goes through `style.line` or `style.block`. */
  text(style: Style): string;
  /** Runs only if all of the output was written. If it was not, the command fails. */
  afterOutput?(): void | Promise<void>;
}

import arg from "arg";
import type { Usage } from "../action";
import { flagsOf, type Typed, wordsOf } from "./syntax";

/**
 * Parses a call in which each word that starts with a dash is one of the action's flags, and nothing is missing or
 * spare. Nearly every call is one, and is spared the 2 ms that commander takes to load. Any other gives `undefined`.
 */
export function parsePlain(usage: Usage, argv: string[]): Typed | undefined {
  const flags = flagsOf(usage);
  const spec: arg.Spec = {};
  for (const { name, short, placeholder } of flags) {
    spec[`--${name}`] = placeholder === undefined ? Boolean : String;
    if (short) spec[short] = `--${name}`;
  }
  if (argv.some((word) => word.startsWith("-") && word !== "-" && !(word in spec))) return undefined;

  let given: arg.Result<arg.Spec>;
  try {
    given = arg(spec, { argv });
  } catch {
    // A flag has no value.
    return undefined;
  }

  const places = wordsOf(usage);
  const mayHaveMore = usage.ifSpareWord !== undefined || places.at(-1)?.takesTheRest;
  if (places[given._.length]?.isRequired || (given._.length > places.length && !mayHaveMore)) return undefined;
  return { flags: Object.fromEntries(flags.map(({ name }) => [name, given[`--${name}`]])), words: given._ };
}

import type { Field } from "../../fields/field";
import type { Usage } from "../action";

// How an action is typed, as both parsers read it from the action's declaration.

export interface Flag {
  /** As typed after the two dashes. */
  name: string;
  short?: string;
  /** What stands for its value in help. A switch has none. */
  placeholder?: string | undefined;
  help: string;
}

/** A field that is typed without a flag. */
export interface Word {
  name: string;
  isRequired: boolean;
  takesTheRest: boolean;
}

/** What a parser finds: the flags' values by their names, and the other words. */
export interface Typed {
  flags: Record<string, string | true | undefined>;
  words: string[];
}

const COMMON_FLAGS: Flag[] = [
  { name: "json", short: "-j", help: "print one JSON object" },
  { name: "root", placeholder: "project", help: "the project that holds the board (default: WARLOCK_BOARD_ROOT)" },
];

/** A field's name on the command line: `dryRun` is typed as `dry-run`. */
export function typedName(key: string, { typedAs }: Field): string {
  // Most keys have no capital, and their commands need not compile the pattern.
  return typedAs ?? (key === key.toLowerCase() ? key : key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`));
}

export function flagsOf({ fields, words = [] }: Usage): Flag[] {
  const isWord = (key: string): boolean => words.includes(key) || words.includes(`${key}...`);
  const own = Object.entries(fields)
    .filter(([key, { form }]) => form !== "code" && !isWord(key))
    .map(([key, field]) => ({
      name: typedName(key, field),
      placeholder: field.form === "switch" ? undefined : field.placeholder,
      help: field.namesCaller ? `${field.help} (default: WARLOCK_AGENT)` : field.help,
    }));
  return [...own, ...COMMON_FLAGS];
}

export function wordsOf({ fields, words = [] }: Usage): Word[] {
  // A word that follows an optional one is optional too, as in `run ask [id] [question...]`.
  let isRequired = true;
  return words.map((word) => {
    const key = word.replace("...", "");
    const field = fields[key] as Field;
    isRequired &&= field.isRequired === true && !field.namesCaller;
    return { name: typedName(key, field), isRequired, takesTheRest: word !== key };
  });
}

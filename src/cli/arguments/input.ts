import { badArgument, quoted } from "../../errors";
import type { Field, Fields, Given } from "../../fields/field";
import { durationOf } from "../../fields/values";
import type { Usage } from "../action";
import type { Call } from "./call";
import { readLongText } from "./long-text";
import { type Typed, typedName } from "./syntax";

// Turns typed text into an operation's input. Whether the values are allowed is for the operation to judge.

const NUMBER = /^#?(\d{1,30})$/;

/** Only the fields that were typed. Flag values are trimmed, and a blank one counts as not given. */
export function inputOf(usage: Usage, { flags, words }: Typed, call: Call): Record<string, unknown> {
  const wordsByKey = assignWords(usage, words);
  const input: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(usage.fields)) {
    const name = typedName(key, field);
    const [word, typed, flag] = [wordsByKey.get(key), flags[name], `--${name}`];
    if (word !== undefined)
      input[key] = fromText(field, word, field.form === "longText" ? `The ${field.noun}` : field.noun, call);
    else if (typed === true) input[key] = true;
    else if (typed?.trim()) input[key] = fromText(field, typed.trim(), flag, call);
    else if (typed !== undefined && field.ifBlank) throw badArgument(`${flag} is blank. ${field.ifBlank}`);
    else if (field.namesCaller && field.isRequired && call.caller.name === undefined) {
      const how = usage.words?.includes(key) ? `board ${usage.name} <agent>` : `add ${flag} <agent>`;
      throw badArgument(`Say who you are: ${how}, or set WARLOCK_AGENT.`);
    }
  }
  return input;
}

/** Refuses flags that would have no effect in this use of the action. */
export function refuseFlags<Shape extends Fields>(
  fields: Shape,
  input: NoInfer<Given<Shape>>,
  keys: NoInfer<keyof Shape & string>[],
  advice: string,
): void {
  const given = keys.find((key) => key in input);
  if (given) throw badArgument(`--${typedName(given, fields[given] as Field)} ${advice}`);
}

function assignWords({ fields, words: places = [], ifSpareWord }: Usage, words: string[]): Map<string, string> {
  const left = [...words];
  const assigned = new Map<string, string>();
  for (const [index, place] of places.entries()) {
    const key = place.replace("...", "");
    // In `run ask [id] <question...>`, a first word that is no number belongs to the question.
    const mayBeText = ifSpareWord !== undefined || places[index + 1]?.endsWith("...");
    if (mayBeText && !fields[key]?.isRequired && !NUMBER.test(left[0] ?? "")) continue;
    if (place !== key && (left.length > 0 || fields[key]?.isRequired))
      assigned.set(key, left.splice(0).join(fields[key]?.form === "list" ? "," : " "));
    else if (left.length > 0) assigned.set(key, left.shift() as string);
  }
  if (ifSpareWord && left.length > 0) throw badArgument(ifSpareWord);
  return assigned;
}

/** `name` is what a refusal calls the value. */
function fromText({ form, limit = Infinity }: Field, text: string, name: string, call: Call): unknown {
  const parts = (): string[] => text.split(",").map((part) => part.trim());
  switch (form) {
    case "number":
      return parseNumber(text, name);
    case "numbers":
      return parts().map((part) => parseNumber(part, name));
    case "list":
      return parts();
    case "duration":
      return parseDuration(text, name);
    case "longText":
      return readLongText(text.trim(), { name, limit, board: call.board });
    default:
      return text;
  }
}

function parseNumber(word: string, name: string): number {
  const digits = word.trim().match(NUMBER)?.[1];
  if (digits === undefined) throw badArgument(`Invalid ${name} ${quoted(word)}: give a decimal number, such as 1.`);
  return Number(digits);
}

function parseDuration(text: string, name: string): number {
  const ms = durationOf(text);
  if (!Number.isNaN(ms)) return ms;
  throw badArgument(`Invalid ${name} ${quoted(text)}: give seconds, such as 90 or 0.5, or a time such as 30m or 2h.`);
}

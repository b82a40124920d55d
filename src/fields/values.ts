import * as v from "valibot";
import { quoted } from "../errors";
import { schemaOf, type Value } from "./field";
import { LIMITS, sizeInWords } from "./limits";
import { AGENT_NAME, oneLine, withUnixLineEnds } from "./text";

// The kinds of value that operations take.

type Refusal = (issue: { input?: unknown }) => string;
type TextStep = v.GenericPipeAction<string, string>;

export function agentName(role: string): Value<string> {
  const error: Refusal = ({ input }) =>
    `Invalid ${role} ${quoted(input)}: use lower-case letters, digits and dashes, such as reviewer-2, within the limit of ${LIMITS.agentNameCharacters} characters.`;
  const isName = (name: string): boolean => name.length <= LIMITS.agentNameCharacters && AGENT_NAME.test(name);
  return {
    form: "text",
    noun: role,
    placeholder: "agent",
    schema: () => v.pipe(v.string(error), v.check(isName, error)),
  };
}

/** One name, or several: a list, or joined by commas. */
export function recipients(): Value<string | string[], string[]> {
  const none = "Invalid recipient: name an agent.";
  const split = (to: string | string[]): string[] =>
    typeof to === "string" ? to.split(",").map((name) => name.trim()) : to;
  const schema = (): v.GenericSchema<string | string[], string[]> =>
    v.pipe(
      v.any(),
      v.transform(split),
      v.array(schemaOf(agentName("recipient")), none),
      v.transform(withoutRepeats),
      v.check((names) => names.length > 0, none),
      v.check(
        (names) => names.length <= LIMITS.recipients,
        `That is over the limit of ${LIMITS.recipients} recipients.`,
      ),
    );
  return { form: "list", noun: "recipient", placeholder: "agents", schema };
}

/** Short text, such as a title or a subject. */
export function line(noun: string, placeholder = "text"): Value<string> {
  const limit = LIMITS.lineCharacters;
  const fits = (text: string): boolean =>
    text.length <= limit || (text.length <= 2 * limit && [...text].length <= limit);
  const schema = (): v.GenericSchema<string> =>
    v.pipe(
      v.string(),
      wellFormed(noun),
      v.transform(oneLine),
      notEmpty(noun),
      v.check(fits, `The ${noun} is over the limit of 1,000 characters. Put long text in the body.`),
    );
  return { form: "text", noun, placeholder, schema };
}

/** A git revision, such as HEAD. */
export function revision(): Value<string> {
  return line("commit", "rev");
}

export function body(): Value<string> {
  return longText("body", LIMITS.bodyBytes, () => [v.trimEnd()]);
}

export function note(noun = "note"): Value<string> {
  return longText(noun, LIMITS.noteBytes, () => [v.trim()]);
}

/** A note that must say something. */
export function remark(noun: string): Value<string> {
  return longText(noun, LIMITS.noteBytes, () => [v.trim(), notEmpty(noun)]);
}

/** Text that the command line also reads from `@file` or stdin. */
export function longText(noun: string, limit: number, steps = (): TextStep[] => []): Value<string> {
  const error = `The ${noun} is over the limit of ${sizeInWords(limit)}. Keep it in a file, and give the path.`;
  const schema = (): v.GenericSchema<string> =>
    v.pipe(
      v.string(),
      wellFormed(noun),
      v.check((text: string) => Buffer.byteLength(text) <= limit, error),
      v.transform(withUnixLineEnds),
      ...steps(),
    );
  return { form: "longText", noun, placeholder: "text|@file|-", limit, schema };
}

export function wholeNumber(noun: string, lowest = 1, placeholder = "number"): Value<number> {
  const error: Refusal = ({ input }) => `Invalid ${noun} ${quoted(input)}: give a whole number, ${lowest} or more.`;
  const isWhole = (number: number): boolean => Number.isSafeInteger(number) && number >= lowest;
  return { form: "number", noun, placeholder, schema: () => v.pipe(v.number(error), v.check(isWhole, error)) };
}

export function itemId(): Value<number> {
  return wholeNumber("item id", 1, "id");
}

/** A list in which a repeat counts once. */
export function listOf<In, Out>(entry: Value<In, Out>): Value<In[], Out[]> {
  return {
    form: entry.form === "number" ? "numbers" : "list",
    noun: entry.noun,
    placeholder: `${entry.placeholder}s`,
    schema: () => v.pipe(v.array(schemaOf(entry)), v.transform(withoutRepeats)),
  };
}

export function milliseconds(noun: string, placeholder = "seconds"): Value<number> {
  const error = `Invalid ${noun}: give a finite time, 0 or more.`;
  const isTime = (ms: number): boolean => Number.isFinite(ms) && ms >= 0;
  return { form: "duration", noun, placeholder, schema: () => v.pipe(v.number(error), v.check(isTime, error)) };
}

/** A time ago, such as 12h, or a date with an optional time. With no zone it is UTC, as `log` prints its times. */
export function pastMoment(): Value<string> {
  const error: Refusal = ({ input }) =>
    `Invalid time ${quoted(input)}: give one such as 30m, 12h or 2d, or a date such as 2026-10-17 or "2026-10-17 09:00".`;
  const schema = (): v.GenericSchema<string> =>
    v.pipe(
      v.string(error),
      v.check((text) => !Number.isNaN(momentOf(text)), error),
    );
  return { form: "text", noun: "time", placeholder: "12h|date", schema };
}

/** In milliseconds since 1970. NaN for text that `pastMoment` refuses. */
export function momentOf(text: string): number {
  if (/^\S+[smhd]$/.test(text)) return Date.now() - durationOf(text);
  const [, day = "", time = "00:00", zone = "Z"] =
    text.match(/^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*) ?(?:UTC|(Z|[+-]\d\d:\d\d))?)?$/) ?? [];
  // `Date` would take 30 February for a day in March.
  return new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
}

/** Seconds, or a number with a unit, as milliseconds. NaN for other text. */
export function durationOf(text: string): number {
  const [, amount, unit = ""] = text.match(/^(\d+(?:\.\d*)?|\.\d+)([smhd]?)$/) ?? [];
  return Number(amount) * ({ m: 60, h: 3600, d: 86_400 }[unit] ?? 1) * 1000;
}

/** One of `choices`, in any case, and with `_` or a space for `-`. */
export function oneOf<const Choice extends string>(noun: string, choices: readonly Choice[]): Value<Choice> {
  const respell = (value: unknown): unknown =>
    typeof value === "string" ? value.trim().toLowerCase().replace(/[_ ]/g, "-") : value;
  const error: Refusal = ({ input }) => `Unknown ${noun} ${quoted(input)}. Use one of: ${choices.join(", ")}.`;
  const schema = (): v.GenericSchema<Choice> => v.pipe(v.any(), v.transform(respell), v.picklist(choices, error));
  return { form: "text", noun, placeholder: noun, schema };
}

/** On the command line, a flag that takes no value. */
export function yesOrNo(): Value<boolean> {
  return { form: "switch", noun: "switch", placeholder: "", schema: () => v.boolean() };
}

/** A value that only a caller in code can give, such as a function. */
export function inCode<T>(noun: string, isValid: (value: unknown) => boolean, wanted: string): Value<T> {
  return {
    form: "code",
    noun,
    placeholder: "",
    schema: () => v.custom<T>(isValid, `Invalid ${noun}: give ${wanted}.`),
  };
}

function withoutRepeats<T>(entries: T[]): T[] {
  return [...new Set(entries)];
}

function notEmpty(noun: string): TextStep {
  return v.check((text: string) => text !== "", `The ${noun} is empty. Give a few words.`);
}

/** Half a surrogate pair has no UTF-8 form, so it would not come back as sent. */
function wellFormed(noun: string): TextStep {
  return v.check((text: string) => text.isWellFormed(), `The ${noun} holds half a surrogate pair.`);
}

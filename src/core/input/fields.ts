import * as z from "zod/mini";
import { badArgument, quoted } from "../../errors";
import { withUnixLineEnds } from "../../store/disk/text";
import { BOARD_STATES } from "../../store/items/item-format";
import { AGENT_NAME } from "../../store/mail/inbox-files";
import { oneLine } from "../../store/mail/message-format";
import { LIMITS, sizeInWords } from "./limits";

// The pieces of every operation's input schema. They are functions, so a command builds only those it uses.

type TextField = z.ZodMiniString<string>;

/** Validates an operation's input. The first fault becomes a bad-argument error. */
export function parseInput<T>(schema: z.ZodMiniType<T>, input: unknown): T {
  const result = schema.safeParse(input, {
    error: (issue) => `Invalid ${issue.path?.join(".") || "input"}: ${describeIssue(issue)}.`,
  });
  if (result.success) return result.data;
  throw badArgument(result.error.issues[0]?.message ?? "Invalid input.");
}

export function agentName(role: string): TextField {
  const error = ({ input }: { input?: unknown }): string =>
    `Invalid ${role} ${quoted(input)}: use lower-case letters, digits and dashes, such as reviewer-2, within the limit of ${LIMITS.agentNameCharacters} characters.`;
  const isName = (name: string): boolean => name.length <= LIMITS.agentNameCharacters && AGENT_NAME.test(name);
  return z.string({ error }).check(z.refine(isName, { error }));
}

/** A title or a subject. */
export function line(name: string): TextField {
  const limit = LIMITS.lineCharacters;
  const fits = (text: string): boolean =>
    text.length <= limit || (text.length <= 2 * limit && [...text].length <= limit);
  return wellFormed(name).check(
    z.overwrite(oneLine),
    z.refine((text) => text !== "", `The ${name} is empty. Give a few words.`),
    z.refine(fits, `The ${name} is over the limit of 1,000 characters. Put long text in the body.`),
  );
}

export function body(): TextField {
  return longText("body", LIMITS.bodyBytes).check(z.overwrite((text) => text.trimEnd()));
}

export function note(name = "note"): TextField {
  return longText(name, LIMITS.noteBytes).check(z.overwrite((text) => text.trim()));
}

/** A note that must say something. */
export function remark(name: string): TextField {
  return note(name).check(z.refine((text) => text !== "", `The ${name} is empty. Give a few words.`));
}

export function wholeNumber(name: string, lowest = 1): z.ZodMiniNumber<number> {
  const error = ({ input }: { input?: unknown }): string =>
    `Invalid ${name} ${quoted(input)}: give a whole number, ${lowest} or more.`;
  return z.number({ error }).check(z.refine((number) => Number.isSafeInteger(number) && number >= lowest, { error }));
}

export function itemId(): z.ZodMiniNumber<number> {
  return wholeNumber("item id");
}

export function numberList(name: string): z.ZodMiniArray<z.ZodMiniNumber<number>> {
  return z.array(wholeNumber(name)).check(z.overwrite((numbers) => [...new Set(numbers)]));
}

export function milliseconds(name: string): z.ZodMiniNumber<number> {
  const error = `Invalid ${name}: give a finite time, 0 or more.`;
  return z.number({ error }).check(z.refine((ms) => ms >= 0, { error }));
}

/** One of `values`, in any case, and with `_` or a space for `-`. */
export function oneOf<const T extends readonly string[]>(name: string, values: T): z.ZodMiniType<T[number]> {
  const respell = (value: unknown): unknown =>
    typeof value === "string" ? value.trim().toLowerCase().replace(/[_ ]/g, "-") : value;
  const error = ({ input }: { input?: unknown }): string =>
    `Unknown ${name} ${quoted(input)}. Use one of: ${values.join(", ")}.`;
  return z.pipe(z.transform(respell), z.enum(values, { error })) as z.ZodMiniType<T[number]>;
}

export function state(): z.ZodMiniType<(typeof BOARD_STATES)[number]> {
  return oneOf("state", BOARD_STATES);
}

/** A git revision, such as HEAD. */
export function revision(): TextField {
  return line("commit");
}

function longText(name: string, limit: number): TextField {
  return wellFormed(name).check(
    z.refine((text) => Buffer.byteLength(text) <= limit, {
      error: `The ${name} is over the limit of ${sizeInWords(limit)}. Keep it in a file, and give the path.`,
      abort: true,
    }),
    z.overwrite(withUnixLineEnds),
  );
}

/** Half a surrogate pair has no UTF-8 form, so it would not come back as sent. */
function wellFormed(name: string): TextField {
  return z.string().check(z.refine((text) => text.isWellFormed(), `The ${name} holds half a surrogate pair.`));
}

function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.code === "unrecognized_keys") return `unknown key ${issue.keys.map(quoted).join(", ")}`;
  if (issue.code === "invalid_type")
    return `expected ${issue.expected}, got ${issue.input === undefined ? "nothing" : quoted(issue.input)}`;
  return `${quoted(issue.input)} is not allowed`;
}

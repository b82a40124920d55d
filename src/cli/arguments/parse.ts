import { Command, CommanderError, Option } from "commander";
import { badArgument, quoted } from "../../errors";
import type { Field } from "../../fields/field";
import type { Usage } from "../action";
import { Call } from "./call";
import { type Typed, typedName } from "./input";

const COMMON_FLAGS = {
  "-j, --json": "print one JSON object",
  "--root <project>": "the project that holds the board (default: WARLOCK_BOARD_ROOT)",
};

const NAME_FLAGS = ["--by", "--from", "--as"];

/** The call that the arguments describe, or the action's help text if that is what they ask for. */
export function parseCall(action: Usage, argv: string[]): (Typed & { call: Call }) | string {
  let help = "";
  const command = commandFor(action).configureOutput({
    writeOut: (text) => {
      help += text;
    },
    writeErr: () => {},
    getOutHelpWidth: () => 100,
    getOutHasColors: () => false,
  });
  try {
    command.parse(argv.map(shieldText), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.code === "commander.helpDisplayed") return help;
    throw badArgument(explain(error, action, command));
  }
  refuseFlagAsValue(command, argv);

  const given = new Map(
    command.options.map((option) => [option.name(), command.getOptionValue(option.attributeName())]),
  );
  const flags = flagFields(action).map(([key, field]) => [key, given.get(typedName(key, field))]);
  return {
    call: new Call(given.get("json") === true, given.get("root")?.trim() || undefined),
    flags: Object.fromEntries(flags),
    words: command.args.map((word) => word.replace(/^ (?=-)/, "")),
  };
}

/** In `--body $EMPTY --verdict approved`, commander would take the verdict's flag for the body. */
function refuseFlagAsValue({ options }: Command, argv: string[]): void {
  const flags = ["--help", "-h", ...options.flatMap(({ long, short }) => [long, short])];
  for (let index = 0; index < argv.length && argv[index] !== "--"; index++) {
    const flag = argv[index];
    if (!options.some(({ long, required }) => required && long === flag)) continue;
    const value = argv[++index] ?? "";
    if (!flags.includes(value.replace(/=\S*$/, ""))) continue;
    throw badArgument(
      `${flag} has no value, since the flag ${quoted(value)} follows it. Put quotes around a value that may be empty. To mean that text, join the two with =.`,
    );
  }
}

/** No flag has white space in its name, so "- fix a" is text. Commander judges by the first character alone. */
function shieldText(word: string): string {
  return /^-[^=\s]*\s/.test(word) ? ` ${word}` : word;
}

function commandFor(usage: Usage): Command {
  const { name, summary, fields, words = [], ifSpareWord, examples } = usage;
  const command = new Command(`board ${name}`).description(summary).exitOverride();
  command.allowExcessArguments(ifSpareWord !== undefined);

  for (const word of words) {
    const key = word.replace("...", "");
    const field = fields[key] as Field;
    const shown = word.replace(key, typedName(key, field));
    const followsOptional = command.registeredArguments.some(({ required }) => !required);
    command.argument(field.isRequired && !field.namesCaller && !followsOptional ? `<${shown}>` : `[${shown}]`);
  }
  for (const [key, field] of flagFields(usage)) {
    const value = field.form === "switch" ? "" : ` <${field.placeholder}>`;
    const help = field.namesCaller ? `${field.help} (default: WARLOCK_AGENT)` : field.help;
    // Commander would take `--no-try` for the opposite of a flag `--try`.
    command.addOption(Object.assign(new Option(`--${typedName(key, field)}${value}`, help), { negate: false }));
  }
  for (const [flag, help] of Object.entries(COMMON_FLAGS)) command.option(flag, help);

  return command.addHelpText(
    "after",
    () => `\nExamples:\n${examples.map((example) => `  board ${example}`).join("\n")}`,
  );
}

function flagFields({ fields, words = [] }: Usage): [key: string, field: Field][] {
  const isWord = (key: string): boolean => words.includes(key) || words.includes(`${key}...`);
  return Object.entries(fields).filter(([key, { form }]) => form !== "code" && !isWord(key));
}

function explain(error: CommanderError, { name, examples }: Usage, command: Command): string {
  const example = `For example: board ${examples[0]}`;
  if (error.code === "commander.excessArguments") {
    return `Unexpected word ${quoted(command.args[command.registeredArguments.length])}. Quote a value that has spaces. ${example}`;
  }
  const [fault = "", suggestion] = error.message.replace(/^error: /, "").split(/\n\((?=Did you mean)/);
  const sentence = `${fault.charAt(0).toUpperCase()}${fault.slice(1, 200)}.`;
  if (error.code !== "commander.unknownOption") return `${sentence} ${example}`;
  // By spelling alone, `send --by` would be told to try --body.
  const nameFlag = command.options.find(({ long = "" }) => NAME_FLAGS.includes(long));
  if (nameFlag && NAME_FLAGS.includes(fault.split(/['=]/)[1] ?? ""))
    return `${sentence} Did you mean ${nameFlag.long}?`;
  return `${sentence} ${suggestion?.slice(0, -1) ?? `See \`board ${name} --help\`. For a word that starts with a dash, put all flags first, then \`--\`, then the words.`}`;
}

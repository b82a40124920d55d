import { type Command, type CommanderError, createCommand, createOption } from "commander";
import { isOneEditApart } from "../../core/mail/names";
import { badArgument, quoted } from "../../errors";
import type { Usage } from "../action";
import { flagsOf, type Typed, wordsOf } from "./syntax";

const NAME_FLAGS = ["--by", "--from", "--as"];

/** Parses any call, or says what is wrong with it. Gives the action's help text if that is what it asks for. */
export function parseAny(action: Usage, argv: string[]): Typed | string {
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
    if (!isCommanders(error)) throw error;
    if (error.code === "commander.helpDisplayed") return help;
    throw badArgument(explain(error, action, command));
  }
  refuseFlagAsValue(command, argv);

  const flags = command.options.map((option) => [option.name(), command.getOptionValue(option.attributeName())]);
  return { flags: Object.fromEntries(flags), words: command.args.map((word) => word.replace(/^ (?=-)/, "")) };
}

function isCommanders(error: unknown): error is CommanderError {
  return String((error as CommanderError | undefined)?.code).startsWith("commander.");
}

/** In `--body $EMPTY --verdict approved`, commander would take the verdict's flag for the body. So too with `--verdcit`. */
function refuseFlagAsValue({ options }: Command, argv: string[]): void {
  const flags = ["--help", "-h", ...options.flatMap(({ long, short }) => [long, short])];
  for (let index = 0; index < argv.length && argv[index] !== "--"; index++) {
    const flag = argv[index];
    if (!options.some(({ long, required }) => required && long === flag)) continue;
    const value = argv[++index] ?? "";
    const name = value.replace(/=\S*$/, "");
    const isMistyped = /^--[a-z-]{3,}$/.test(name) && flags.some((known = "") => isOneEditApart(name, known));
    if (!flags.includes(name) && !isMistyped) continue;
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
  const { summary, ifSpareWord, examples } = usage;
  const command = createCommand(`board ${usage.name}`).description(summary).exitOverride();
  command.allowExcessArguments(ifSpareWord !== undefined);

  for (const { name, isRequired, takesTheRest } of wordsOf(usage)) {
    const shown = takesTheRest ? `${name}...` : name;
    command.argument(isRequired ? `<${shown}>` : `[${shown}]`);
  }
  for (const { name, short, placeholder, help } of flagsOf(usage)) {
    const shown = `${short ? `${short}, ` : ""}--${name}${placeholder === undefined ? "" : ` <${placeholder}>`}`;
    // Commander would take `--no-try` for the opposite of a flag `--try`.
    command.addOption(Object.assign(createOption(shown, help), { negate: false }));
  }

  return command.addHelpText(
    "after",
    () => `\nExamples:\n${examples.map((example) => `  board ${example}`).join("\n")}`,
  );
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

import { Command, CommanderError } from "commander";
import { badArgument, quoted } from "../../errors";
import type { Action } from "../action";
import { Call } from "./call";

type Usage = Omit<Action, "run">;

const COMMON_FLAGS = {
  "-j, --json": "print one JSON object",
  "--root <project>": "the project that holds the board (default: WARLOCK_BOARD_ROOT)",
};

const NAME_FLAGS = ["--by", "--from", "--as"];

/** The call that the arguments describe, or the action's help text if that is what they ask for. */
export function parseCall(action: Usage, argv: string[]): Call | string {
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
  const flags = command.options.map((option) => [option.name(), command.getOptionValue(option.attributeName())]);
  return new Call(
    command.args.map((word) => word.replace(/^ (?=-)/, "")),
    Object.fromEntries(flags),
  );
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

function commandFor({ name, summary, arguments: positional, flags, examples }: Usage): Command {
  const command = new Command(`board ${name}`).description(summary).exitOverride();
  if (positional) command.arguments(positional);
  for (const [flag, description] of Object.entries({ ...flags, ...COMMON_FLAGS })) command.option(flag, description);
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

import { version } from "../../../package.json";
import { isOneEditApart } from "../../core/mail/names";
import { shellWord } from "../../core/shell-word";
import { badArgument, quoted } from "../../errors";
import { readOwnFile } from "../../process/self";
import { ACTIONS, indexOfFirstWord } from "../launch/catalog";
import type { Main } from "../launch/dispatch";
import { mentionsJson, printHelp, reportFailure } from "../output/report";
import { indented, table } from "../text/layout";

const CORE_ACTIONS = 5;

/** What people and agents guess, from other tools, and the command that they want. `$` stands for their other words. */
const GUESSES: [guesses: string, command: string][] = [
  ["list ls items board", "status"],
  ["show get view info", "status $"],
  ["move mv set update", "status $"],
  ["new create task", "add $"],
  ["claim start next", "take $"],
  ["message msg mail post tell reply ask", "send <agent> <subject>"],
  ["wait read receive recv poll listen", "watch $"],
  ["done finish finished complete review ready", "submit $"],
  ["cancel rm remove delete drop abandon wontfix", "close $"],
  ["reopen", "status <id> todo"],
  ["land merge ship", "run land $"],
  ["approve", "send <agent> <subject> --item <id> --verdict approved"],
  ["reject", "send <agent> <subject> --item <id> --verdict changes-requested"],
  ["assign", "edit <id> --assignee <agent>"],
  ["history search", "log"],
  ["check repair fsck", "doctor"],
];

/** Runs when the arguments name no action. */
export const main: Main = async (argv) => {
  const first = indexOfFirstWord(argv);
  const word = argv[first];
  const has = (...flags: string[]): boolean => flags.some((flag) => argv.includes(flag));
  const asJson = mentionsJson(argv);
  if (word === "version" || (word === undefined && has("--version", "-V", "-v"))) {
    return printHelp(asJson ? `${JSON.stringify({ ok: true, version }, null, 2)}\n` : `${version}\n`);
  }
  if (word === "licences" || word === "licenses") return printHelp(readOwnFile("THIRD-PARTY-LICENSES.txt").toString());
  if (word === "help" || (word === undefined && has("--help", "-h"))) return printHelp(overview());
  const advice =
    word === undefined
      ? "Name an action."
      : `Unknown action ${quoted(word)}.${suggestionFor(word, argv.slice(first + 1))}`;
  const actions =
    argv.length === 0
      ? `\n\n${overview().trimEnd()}`
      : ` The actions: ${Object.keys(ACTIONS).join(", ")}. See \`board --help\`.`;
  return reportFailure(badArgument(advice + actions), asJson);
};

function overview(): string {
  const rows = indented(table(Object.entries(ACTIONS))).split("\n");
  return [
    "Usage: board <action> [--json]    Coding agents hand work to each other.",
    ...rows.slice(0, CORE_ACTIONS),
    "",
    ...rows.slice(CORE_ACTIONS),
    "",
    "Flags and examples: board <action> --help. Your name: WARLOCK_AGENT.",
    "Exit codes: 0 done, 1 refused, 3 a wait ran out. Also: --version, licences",
    "",
  ].join("\n");
}

function suggestionFor(word: string, rest: string[]): string {
  const typed = word.toLowerCase();
  const mistyped = Object.keys(ACTIONS).find((action) => action === typed || isOneEditApart(typed, action));
  const command = GUESSES.find(([guesses]) => guesses.split(" ").includes(typed))?.[1] ?? (mistyped && `${mistyped} $`);
  const words = rest.map(shellWord);
  return command ? ` Try \`board ${command.replace("$", () => words.join(" ")).trim()}\`.` : "";
}

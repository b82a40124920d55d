import { operands, type SimpleCommand } from "./command";

// No PowerShell parser runs in JavaScript, so this splits a line itself and rewrites each cmdlet as its POSIX twin.

const TOKEN = new RegExp(
  [
    "<#.*?(?:#>|$)|#[^\\n]*",
    "(?<hereString>@(?<quote>['\"])\\r?\\n.*?(?:\\n\\k<quote>@|$))",
    "(?<redirect>[\\d*]?>>?(?:&\\d)?)",
    "(?<separator>[;&|(){}\\n]|[$@]\\()",
    "(?<comma>,)",
    '(?<word>(?:[^\\s;&|(){},>\'"`$]+|\\$\\{[^}]*\\}?|\\$(?!\\()|`.|\'[^\']*\'?|"[^"`]*(?:`.[^"`]*)*"?)+)',
  ].join("|"),
  "gs",
);

/** A `$(…)` inside double quotes, which runs as a command. */
const SUBEXPRESSION = /(?<!`)\$\(([^()]*)\)/g;

/** For each POSIX program, the cmdlets and aliases that do the same. */
const TWINS = {
  rm: "remove-item ri rm rmdir rd del erase rename-item rni ren",
  mv: "move-item mi move mv",
  cp: "copy-item cpi copy cp",
  tee: "set-content sc add-content ac clear-content clc out-file new-item ni tee-object tee",
  cd: "set-location sl cd chdir push-location pushd",
  eval: "invoke-expression iex",
};
/** PowerShell accepts the start of a parameter's name, such as `-Dest`. */
const PATH_PARAMETER = /^-(path|literal\w*|lp|file\w*)$/i;
const DESTINATION_PARAMETER = /^-dest\w*$/i;
const OTHER_PARAMETER_WITH_VALUE =
  /^-(value|encoding|itemtype|type|filter|include|exclude|newname|inputobject|variable|erroraction|ea|width)$/i;

export function powerShellCommands(line: string): SimpleCommand[] {
  const shell = {};
  const commands: SimpleCommand[] = [];
  // Each argument is a list, since `a, b` is one argument.
  let [args, redirects]: [string[][], string[]] = [[], []];
  let previous: Record<string, string | undefined> = {};

  for (const { groups = {} } of `${line.replace(/`\r?\n/g, " ")}\n`.matchAll(TOKEN)) {
    const { separator, hereString, word = hereString } = groups;
    if (separator) {
      commands.push({ words: asPosix(args), redirects, shell });
      [args, redirects] = [[], []];
    } else if (word) {
      for (const [, inner = ""] of /^@?"/.test(word) ? word.matchAll(SUBEXPRESSION) : [])
        for (const command of powerShellCommands(inner)) commands.push({ ...command, shell });
      if (previous.redirect?.endsWith(">")) redirects.push(withSlashes(unquoted(word)));
      else if (previous.comma) args.at(-1)?.push(unquoted(word));
      else args.push([unquoted(word)]);
    }
    previous = groups;
  }
  return commands;
}

function asPosix(args: string[][]): string[] {
  const assignment = args
    .slice(0, 3)
    .join(" ")
    .match(/^\$env:(\w+) ?= ?(\S*)/i);
  if (assignment) return ["export", `${assignment[1]?.toUpperCase()}=${assignment[2]}`];
  // What follows `$url =` is a command of its own.
  const command = args[1]?.[0] === "=" ? args.slice(2) : args;
  const [first = "", ...rest] = command.flat();
  const name = withSlashes(first)
    .replace(/^\$\w+=/, "")
    .toLowerCase();

  const [twin] = Object.entries(TWINS).find(([, names]) => names.split(" ").includes(name)) ?? [];
  if (!twin) return [name, ...rest.map(withSlashes)];
  if (twin === "eval") return ["pwsh", "-Command", ...operands(rest)];
  if (rest.some((arg) => /^-whatif$/i.test(arg))) return [];

  const [paths = [], destination = []] = pathsOf(command.slice(1));
  const files = twin === "mv" || twin === "cp" ? [...paths, destination[0] ?? "."] : paths;
  return [twin, ...files.map(withSlashes)];
}

/** A cmdlet's path and its destination, whether they are given by name or by position. */
function pathsOf(args: string[][]): (string[] | undefined)[] {
  const named = (parameter: RegExp): string[] | undefined =>
    args.find((_, index) => parameter.test(args[index - 1]?.[0] ?? ""));
  const positional = args.filter(([arg = ""], index) => {
    const before = args[index - 1]?.[0] ?? "";
    const isValue = [PATH_PARAMETER, DESTINATION_PARAMETER, OTHER_PARAMETER_WITH_VALUE].some((name) =>
      name.test(before),
    );
    // `/s` and `/q` are flags of cmd's `rmdir` and `del`.
    return !isValue && !/^(-|\/\w$)/.test(arg);
  });
  return [named(PATH_PARAMETER) ?? positional.shift(), named(DESTINATION_PARAMETER) ?? positional.shift()];
}

function unquoted(word: string): string {
  return word.replace(
    /`(.)|'((?:[^']|'')*)'?|"([^"`]*(?:`.[^"`]*)*)"?/gs,
    (_, escaped?: string, single?: string, double?: string) =>
      escaped ?? single?.replaceAll("''", "'") ?? double?.replace(/`(.)/gs, "$1") ?? "",
  );
}

function withSlashes(word: string): string {
  return word.replaceAll("\\", "/");
}

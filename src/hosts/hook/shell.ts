/** One program of a command line. */
export interface SimpleCommand {
  /** Without quotes. */
  words: string[];
  /** The targets of `>` and `>>`. */
  redirects: string[];
  /** The command lines of its `"$(…)"` words. */
  substitutions: string[];
  /** How many subshells it is in. */
  nesting: number;
}

const TOKEN = new RegExp(
  [
    "#[^\\n]*",
    // In a test or in arithmetic, `>` compares.
    "\\[\\[ .{0,200}? \\]\\]|\\$?\\(\\(.{0,200}?\\)\\)",
    "(?<redirect>&>>?|\\d{0,2}>[>|&]?|<+)",
    "(?<separator>[;&|()`\\n]|\\$\\()",
    `(?<word>(?:[^\\s;&|()\`<>'"\\\\$]+|\\$(?!\\()|\\\\.|'[^']*'?|"[^"\\\\]*(?:\\\\.[^"\\\\]*)*"?)+)`,
  ].join("|"),
  "gs",
);

/**
 * Splits a command line as a POSIX shell would, as far as can be done without running it. Quoted text and
 * here-documents, but for a shell's, are data: the `>` of an address in a commit message is no redirect.
 */
export function simpleCommands(line: string): SimpleCommand[] {
  let current = commandAt(0);
  const commands = [current];
  let pending: string | undefined;
  for (const { groups = {} } of withoutHereDocuments(line).replaceAll("\\\n", "").matchAll(TOKEN)) {
    const { redirect, separator, word } = groups;
    if (separator) {
      current = commandAt(Math.max(0, current.nesting + Number(separator.endsWith("(")) - Number(separator === ")")));
      commands.push(current);
    } else if (word && pending === undefined) current.words.push(unquoted(word));
    else if (word && pending?.includes(">") && !(pending.endsWith("&") && /^[\d-]+$/.test(word)))
      current.redirects.push(unquoted(word));
    const substitution = word?.match(/^(?:\w+=)?"\$\(([^()]+)/)?.[1];
    if (substitution) current.substitutions.push(substitution);
    pending = redirect;
  }
  return commands;
}

function commandAt(nesting: number): SimpleCommand {
  return { words: [], redirects: [], substitutions: [], nesting };
}

function withoutHereDocuments(line: string): string {
  const lines = line.split("\n");
  const lastPlaces = new Map(lines.map((text, index) => [text.trim(), index]));
  let delimiter: string | undefined;
  const isCode = (text: string, index: number): boolean => {
    if (delimiter !== undefined) {
      if (text.trim() === delimiter) delimiter = undefined;
      return false;
    }
    const opened = text.match(/(?<!<)<<-?[ \t]*['"\\]?([\w.-]+)/)?.[1];
    const feedsShell = /(^|[;&|(]) ?(ba|da|z)?sh( -\w*)* ?<</.test(text.trim());
    if (opened && !feedsShell && (lastPlaces.get(opened) ?? 0) > index) delimiter = opened;
    return true;
  };
  return lines.filter(isCode).join("\n");
}

function unquoted(word: string): string {
  return word.replace(
    /\\(.)|'([^']*)'?|"([^"\\]*(?:\\.[^"\\]*)*)"?/gs,
    (_, escaped?: string, single?: string, double?: string) =>
      escaped ?? single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? "",
  );
}

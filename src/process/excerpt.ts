import type { LocalFile } from "../store/local/local-files";

/** How test runners mark a failed test: TAP, go, pytest, cargo, unittest, jest, vitest, node's spec and mocha. */
const FAILED_TEST =
  /^[ \t]*(?:not ok\b(?!.*# TODO)|(?:--- )?FAIL(?:ED)?\b|ERROR:? \w|[✖✗✘×] |● (?!Console)|\d+ failing\b|_{3,} .+ ___+$|---- .+ stdout ----$)|\.\.\. (?:FAIL|ERROR)| FAILED +\[/m;
/** How compilers, linters and crashing programs report. A passing test may print such lines too, so they come second. */
const ERROR = /\berror\b[:[ ]|\w(?:Error|Exception)\b|^Traceback |\bpanic(?:ked at|:)|\bfatal:/i;
const PASSED_TEST = /^\s*(?:ok\b|# Subtest: |(?:--- )?PASS\b|[✔✓√] )|\.\.\. ok$| PASSED\b/;

const LINES_BEFORE = 3;
const LINES_AFTER = 30;
const LONGEST_LINE = 400;

/**
 * What a reader needs of a failed command's log, in about `most` lines: the command, the first failures and the end.
 * The end alone will not do: when the first of many tests fails, it holds only passing ones.
 */
export function excerptOf(log: LocalFile, most = 80): string {
  const lines = withoutColours(log.read() ?? "")
    .trimEnd()
    .split(/\r?\n/);
  const shown = new Set([0]);
  const show = (from: number, to: number): void => {
    for (let index = Math.max(0, from); index < to && shown.size < most; index++) shown.add(index);
  };

  show(lines.length - Math.ceil(most / 4), lines.length);
  for (const sign of [FAILED_TEST, ERROR]) {
    lines.forEach((line, index) => {
      if (shown.size >= most || !sign.test(line) || PASSED_TEST.test(line)) return;
      show(index, endOfReport(lines, index));
      show(index - LINES_BEFORE, index);
    });
  }
  // Room that is left goes to the end, unless the failures have been found and the rest would only bury them.
  if (lines.length <= most || !lines.some((line) => FAILED_TEST.test(line))) {
    for (let index = lines.length - 1; index > 0; index--) show(index, index + 1);
  }

  return [...shown]
    .sort((a, b) => a - b)
    .flatMap((index, place, all) => {
      const skipped = index - (all[place - 1] ?? -1) - 1;
      return [...(skipped > 0 ? [`[… ${skipped} more …]`] : []), shortened(lines[index] as string)];
    })
    .join("\n");
}

/** The output from the line of its first failed test on, if it has one. */
export function firstFailureIn(output: string): string | undefined {
  const text = withoutColours(output);
  const index = text.search(FAILED_TEST);
  return index < 0 ? undefined : text.slice(text.lastIndexOf("\n", index) + 1);
}

/** A failure's report ends at the next test that passed. */
function endOfReport(lines: string[], start: number): number {
  const report = lines.slice(start, start + LINES_AFTER);
  const passed = report.findIndex((line) => PASSED_TEST.test(line));
  return start + (passed < 0 ? report.length : passed);
}

function shortened(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
}

function withoutColours(text: string): string {
  return process.getBuiltinModule("node:util").stripVTControlCharacters(text);
}

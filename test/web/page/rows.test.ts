import { expect, it } from "vitest";
import { coloursOf, rowsOf } from "../../../src/web/page/review/rows";

const textsOf = (...lines: string[]) => rowsOf([{ oldStart: 1, newStart: 1, lines }]).map(({ text }) => text);

it("numbers each side of a diff by itself, and counts the lines between hunks", () => {
  const rows = rowsOf([
    { oldStart: 4, newStart: 4, lines: ["-a", "+b", "+c"] },
    { oldStart: 9, newStart: 10, lines: [" d"] },
  ]);
  expect(rows.map(({ text, before, after }) => [text, before, after])).toEqual([
    ["3 unchanged lines", undefined, undefined],
    ["a", 4, undefined],
    ["b", undefined, 4],
    ["c", undefined, 5],
    ["4 unchanged lines", undefined, undefined],
    ["d", 9, 10],
  ]);
});

it("shows a CR only where the line ends of a file differ", () => {
  expect(textsOf("-a\r", "+b\r", " c", "\\ No newline at end of file").slice(0, 3)).toEqual(["a", "b", "c"]);
  expect(textsOf("-a", "+a\r")).toEqual(["a", "a\r"]);
});

it.each(["a.ts", "a.py", "Makefile", "a.html", "a.md"])("colours %s without changing a character", (path) => {
  const rows = rowsOf([{ oldStart: 1, newStart: 1, lines: [" /* é <b>", "-\t*/ 'x", "+", "+# `a\r{1}` &amp;"] }]);
  const colours = coloursOf(path, rows);
  expect(
    rows.map((row) =>
      colours
        .get(row)
        .map(([text]) => text)
        .join(""),
    ),
  ).toEqual(rows.map(({ text }) => text));
});

import type { Hunk } from "../../views/change";
import { colouredLines, type Piece } from "./colours";

const NO_LINE_END = "No line end after the line above";

/** A line of a diff, or a note between its lines. */
export interface Row {
  kind: "added" | "removed" | "same" | "note";
  text: string;
  /** Its numbers in the file before and after the change. */
  before?: number;
  after?: number;
  /** The hunk that it is in. */
  hunk: number;
}

export function rowsOf(hunks: Hunk[]): Row[] {
  const rows: Row[] = [];
  let [before, after] = [1, 1];
  hunks.forEach(({ oldStart, newStart, lines }, hunk) => {
    const skipped = newStart - after;
    if (skipped > 0) rows.push({ kind: "note", text: `${skipped} unchanged ${skipped > 1 ? "lines" : "line"}`, hunk });
    [before, after] = [oldStart, newStart];

    for (const line of lines) {
      const text = line.slice(1);
      if (line[0] === "+") rows.push({ kind: "added", text, after: after++, hunk });
      else if (line[0] === "-") rows.push({ kind: "removed", text, before: before++, hunk });
      else if (line[0] === "\\") rows.push({ kind: "note", text: NO_LINE_END, hunk });
      else rows.push({ kind: "same", text, before: before++, after: after++, hunk });
    }
  });
  return withoutUsualLineEnds(rows);
}

/** In a file whose every line ends in CRLF, marking each CR would bury the code. In a mixed one, the CR is the news. */
function withoutUsualLineEnds(rows: Row[]): Row[] {
  const isEnded = (row: Row, index: number): boolean => row.kind !== "note" && rows[index + 1]?.text !== NO_LINE_END;
  const isCrlf = rows.filter(isEnded).every(({ text }) => text.endsWith("\r"));
  return isCrlf ? rows.map((row) => ({ ...row, text: row.text.replace(/\r$/, "") })) : rows;
}

/** Each side of a hunk is coloured as one text, so that a comment or a string may span lines. */
export function coloursOf(path: string, rows: Row[]): Map<Row, Piece[] | undefined> {
  const colours = new Map<Row, Piece[] | undefined>();
  const hunks: Row[][] = [];
  for (const row of rows) hunks[row.hunk]?.push(row) ?? hunks.push([row]);

  for (const hunk of hunks) {
    for (const side of ["before", "after"] as const) {
      const own = hunk.filter((row) => row[side] !== undefined);
      const lines = colouredLines(
        path,
        own.map(({ text }) => text),
      );
      for (const [index, row] of own.entries()) colours.set(row, lines?.[index]);
    }
  }
  return colours;
}
